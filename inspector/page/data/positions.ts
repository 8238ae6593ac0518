import { queryOptions, useQuery } from '@tanstack/react-query';
import { parse } from 'flatted';
import { useRef } from 'react';
import type { SessionRecord } from '../../../actors/journal/store.ts';
import { ENTRIES_PER_PAGE, type Frame, REEL_LENGTH, spanAround } from '../../recording/frame.ts';
import { type Row, toRow } from '../timeline/row.ts';
import { type Answer, useSetting } from './hooks.ts';
import type { Transport } from './transport.ts';

/** A span that ends at the head is replaced by a longer one with the session's next event. */
const keptFor = (length: number, full: number) => ({
  staleTime: Infinity,
  gcTime: length < full ? 2000 : 60_000,
});

export function reelAround(transport: Transport, { id, head }: SessionRecord, seq: number) {
  const span = spanAround(seq, REEL_LENGTH, head.seq);
  return queryOptions({
    queryKey: ['fixed', 'reel', id, span],
    async queryFn() {
      const { first, frames } = (await transport.call('reel', { session: id, ...span })) as Answer<'reel'>;
      return { first, frames: parse(frames) as Frame[] };
    },
    ...keptFor(span.to - span.after, REEL_LENGTH),
  });
}

export function entriesAround(transport: Transport, { id, head }: SessionRecord, seq: number) {
  const span = spanAround(seq, ENTRIES_PER_PAGE, head.seq);
  return queryOptions({
    queryKey: ['fixed', 'entries', id, span],
    async queryFn(): Promise<Row[]> {
      const entries = (await transport.call('entries', { session: id, ...span })) as Answer<'entries'>;
      const bodies = new Map(entries.map(({ seq, body }) => [seq, body]));
      return Array.from({ length: span.to - span.after }, (_, index) => {
        const seq = span.after + index + 1;
        return toRow(seq, bodies.get(seq));
      });
    },
    ...keptFor(span.to - span.after, ENTRIES_PER_PAGE),
  });
}

/** The actors at a position and just before it. `seq` is lower than was asked for when damage lies between. */
export interface Moment {
  seq: number;
  frame: Frame;
  before: Frame;
}

/** The moment at a position. The one shown before stays until that has loaded. */
export function useMoment(session: SessionRecord, at: number): { moment?: Moment; error: Error | null } {
  const { data, error } = useQuery(reelAround(useSetting().transport, session, at));
  const shown = useRef<Moment>(undefined);
  if (data) {
    const index = Math.min(at - data.first, data.frames.length - 1);
    const frame = data.frames[index] ?? [];
    shown.current = { seq: data.first + index, frame, before: data.frames[index - 1] ?? frame };
  }
  return { moment: shown.current, error };
}

export function useRow(session: SessionRecord, seq: number): Row | undefined {
  return useQuery(entriesAround(useSetting().transport, session, seq)).data?.[(seq - 1) % ENTRIES_PER_PAGE];
}
