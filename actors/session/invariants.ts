import { stringify } from 'safe-stable-stringify';
import { describeDamage } from '../journal/read.ts';
import { replay } from '../journal/replay.ts';
import type { Store } from '../journal/store.ts';
import type { Session } from './session.ts';

/**
 * What is wrong with a running session, if anything. Its chain must be whole, and its machines must stand where the
 * charts' own transitions lead from the first entry. It replays the whole journal, so it is for diagnosis.
 */
export async function brokenInvariant(session: Session, store?: Store): Promise<string | undefined> {
  const { id } = session.info;
  const { seq, live } = await session.transact(() => ({
    seq: session.recorder.head.seq,
    live: stringify(session.supervisor.persist()),
  }));
  const record = await store?.session(id);
  if (session.fault || !store || !record) return session.fault;
  const { supervisor, damage } = await replay(store, record, { charts: session.supervisor.charts, to: seq });
  if (damage) return describeDamage(id, damage);
  return stringify(supervisor?.persist()) === live
    ? undefined
    : `Session ${id} is not in the state that its journal leads to.`;
}
