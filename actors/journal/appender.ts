import { summarise } from '../supervisor/status.ts';
import type { Supervisor } from '../supervisor/supervisor.ts';
import { chain } from './chain.ts';
import type { Courier } from './outage/courier.ts';
import type { Batch } from './outage/outbox.ts';
import { saveSnapshot } from './replay.ts';
import type { Head, SessionRecord, Store } from './store.ts';

const SNAPSHOT_EVERY = 250;

/** Writes one session's transactions and snapshots to a store that is working. */
export class Appender {
  readonly #courier: Courier;
  /** What the latest append left in the store. Most events leave the tally as it is, and it is not sent again. */
  #last?: { head: Head; tally?: object };
  #snapshotSeq = 0;

  constructor(courier: Courier) {
    this.#courier = courier;
  }

  /** Gives the new head, false when another writer came first, and nothing when the store fails. */
  async append(supervisor: Supervisor, after: Head, batch: Batch): Promise<Head | false | undefined> {
    const head = await this.#courier.attempt((store) => this.#append(store, supervisor, after, batch));
    if (head && head.seq % SNAPSHOT_EVERY < batch.events.length) await this.snapshot(supervisor, head);
    return head;
  }

  async snapshot(supervisor: Supervisor, head: Head): Promise<void> {
    if (head.seq === this.#snapshotSeq) return;
    this.#snapshotSeq = head.seq;
    this.#courier.keepState(supervisor, head);
    await this.#courier.attempt((store) => saveSnapshot(store, supervisor, head));
  }

  async #append(store: Store, supervisor: Supervisor, after: Head, { session, receipt, events }: Batch) {
    const entries = chain(session, after, events);
    for (const entry of entries) entry.receipt = receipt;
    const { seq, hash } = entries.at(-1) ?? after;
    const head = { seq, hash };
    const summary = summarise(supervisor);
    const { tally } = summary;
    if (this.#last?.head === after && this.#last.tally === tally) summary.tally = undefined;
    const record: SessionRecord = Object.assign(summary, {
      id: session,
      head,
      updatedAt: events.at(-1)?.at ?? 0,
    });
    if (!(await store.append(record, after, entries))) return false;
    this.#last = { head, tally };
    return head;
  }
}
