import { summarise } from '../../supervisor/status.ts';
import type { SupervisorOptions } from '../../supervisor/supervisor.ts';
import { chain, EMPTY_HEAD } from '../chain.ts';
import { DamagedJournal } from '../read.ts';
import { fold, type Replayed, restore, saveSnapshot } from '../replay.ts';
import type { Store, StoredEntry } from '../store.ts';
import type { Batch, Outbox } from './outbox.ts';

const BATCHES_PER_APPEND = 1000;

/**
 * Chains a session's waiting batches on to its journal, wherever that now ends, and gives the state that results.
 * Any number of processes may deliver the same batches, and any may be killed midway: each batch is stored once.
 */
export async function deliver(
  store: Store,
  outbox: Outbox,
  id: string,
  options: SupervisorOptions,
): Promise<Replayed> {
  for (let from = 0; ; ) {
    const batches = outbox.waiting(id, from, BATCHES_PER_APPEND);
    const record = await store.session(id);
    const stored = record ? await restore(store, record, options) : { head: EMPTY_HEAD };
    if (batches.length === 0 || stored.damage) return stored;
    // Read after the head: a batch that arrives later than this moves the head, and so fails the append.
    const due = record ? await notYetStored(store, id, batches) : await notRemoved(store, id, batches);
    if (!(await append(store, id, stored, due, options))) continue;
    outbox.clear(id, batches);
    from = batches.findLast(({ number }) => number)?.number ?? from;
  }
}

async function notYetStored(store: Store, id: string, batches: Batch[]): Promise<Batch[]> {
  const receipts = new Set(await store.receipts(id, Math.min(...batches.map(({ after }) => after))));
  return batches.filter(({ receipt }) => !receipts.has(receipt));
}

/** With no journal, the batches start one. What belongs to one that a person has removed goes with it. */
async function notRemoved(store: Store, id: string, batches: Batch[]): Promise<Batch[]> {
  const removal = (await store.removals()).find((removed) => removed.id === id);
  const start = batches.findIndex(
    ({ events: [first] }) =>
      first?.type === 'session.started' && first.at > (removal?.removedAt ?? -Infinity),
  );
  if (start === 0 || removal) return start < 0 ? [] : batches.slice(start);
  throw new DamagedJournal(`The journal of session ${id} is no longer in the store.`);
}

async function append(
  store: Store,
  id: string,
  stored: Replayed,
  batches: Batch[],
  options: SupervisorOptions,
) {
  let { supervisor } = stored;
  const entries: StoredEntry[] = [];
  let updatedAt = 0;
  for (const { events, receipt } of batches) {
    // A process that could not read the journal has started the session again.
    const fresh = supervisor ? events.filter(({ type }) => type !== 'session.started') : events;
    for (const event of fresh) {
      supervisor = fold(supervisor, event, id, options);
      updatedAt = Math.max(updatedAt, event.at);
    }
    for (const entry of chain(id, entries.at(-1) ?? stored.head, fresh)) entries.push({ ...entry, receipt });
  }
  const last = entries.at(-1);
  if (!supervisor || !last) return true;
  const head = { seq: last.seq, hash: last.hash };
  if (!(await store.append({ ...summarise(supervisor), id, head, updatedAt }, stored.head, entries)))
    return false;
  await saveSnapshot(store, supervisor, head);
  return true;
}
