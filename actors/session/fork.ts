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
  // The user's next prompt comes just before the step that lies beyond the fork.
  return events.slice(0, events.slice(0, end).findLastIndex(({ type }) => type !== 'user.prompted') + 1);
}
