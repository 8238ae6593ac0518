import type { SessionEvent } from '../../../machines/events.ts';
import { headline } from '../../../machines/headline.ts';
import { excerpt } from '../../../machines/text/clip.ts';
import type { Tone } from '../kit/badge.tsx';
import { describers } from './describers.ts';

type Category = 'refusals' | 'failures' | 'calls' | 'evidence' | 'notices' | 'steps' | 'other';

/** An event in a few words. */
export interface Description {
  title: string;
  text?: string;
  tone?: Tone;
  category: Category;
}

export interface Row extends Description {
  seq: number;
  /** As it is stored, which is what a search looks through. */
  body: string;
  /** Absent when the entry is missing or unreadable. An event may be of any shape: treat its fields as unchecked. */
  event?: { type: string; at?: number } & Record<string, unknown>;
}

export function toRow(seq: number, body: string | undefined): Row {
  const event = readEvent(body ?? '');
  if (event) return { seq, body: body ?? '', event, ...describe(event) };
  const title = body === undefined ? 'Missing entry' : 'Unreadable entry';
  return { seq, body: body ?? '', title, tone: 'bad', category: 'failures' };
}

function readEvent(body: string): Row['event'] {
  try {
    const event = JSON.parse(body);
    return typeof event.type === 'string' ? event : undefined;
  } catch {
    return undefined;
  }
}

function describe(event: NonNullable<Row['event']>): Description {
  const { type } = event;
  const describer = Object.hasOwn(describers, type) ? describers[type as SessionEvent['type']] : undefined;
  try {
    const described = describer?.(event as never);
    return described
      ? { ...described, text: excerpt(described.text ?? '') }
      : { title: type, text: headline(event as SessionEvent), category: 'other' };
  } catch {
    // Another program's actors, or a damaged entry, may use a known type with other fields.
    return { title: type, category: 'other' };
  }
}
