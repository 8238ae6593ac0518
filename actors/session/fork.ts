import type { SessionEvent } from '../../machines/events.ts';
import { DamagedJournal, describeDamage, parseEntry, walkChain } from '../journal/read.ts';
import type { Store } from '../journal/store.ts';

/** Where a fork leaves its parent. With no `cursor`, that is the parent's latest state. */
export interface ForkPoint {
  id: string;
  cursor?: number;
}

/** A parent's events up to a fork. The fork's journal starts with copies of them, so that it replays alone. */
export async function eventsBeforeFork(
  store: Store,
  { id, cursor = Infinity }: ForkPoint,
): Promise<SessionEvent[]> {
  const record = await store.session(id);
  if (!record) return [];
  const events: SessionEvent[] = [];
  const damage = await walkChain(store, record, (entry) => events.push(parseEntry(entry).event));
  if (damage) throw new DamagedJournal(describeDamage(id, damage));
  const end = events.findIndex((event) => 'cursor' in event && (event.cursor ?? 0) > cursor);
  if (end < 0) return events;
  // What came after a turn's end, such as the next prompt or a decision, belongs to the turn beyond the fork.
  const last = events.slice(0, end).findLastIndex((event) => 'cursor' in event);
  return events.slice(0, events[last]?.type === 'step.started' ? end : last + 1);
}
