import type { SessionEvent } from '../../../machines/events.ts';
import type { Supervisor, SupervisorOptions } from '../../supervisor/supervisor.ts';
import { type Replayed, restore, revive } from '../replay.ts';
import type { Head } from '../store.ts';
import type { Courier } from './courier.ts';
import type { Batch } from './outbox.ts';

/** How far one recorder's machines have got through their session's batches, during one outage. */
export class Backlog {
  readonly #courier: Courier;
  readonly #id: string;
  /** Every batch up to this number is folded. */
  #batch = 0;
  /** So are these, which lie beyond it. */
  readonly #folded = new Set<string>();

  constructor(courier: Courier, id: string) {
    this.#courier = courier;
    this.#id = id;
  }

  /** Puts events that are folded already in the outbox. Gives false when there is no room. */
  add(batch: Batch): boolean {
    this.#folded.add(batch.receipt);
    return this.#courier.outbox.add(batch);
  }

  /** The events that other processes have put in the outbox since this was last called. */
  takeNew(): SessionEvent[] {
    const events: SessionEvent[] = [];
    for (const { number, receipt, ...batch } of this.#courier.outbox.waiting(this.#id, this.#batch)) {
      if (!this.#folded.has(receipt)) for (const event of batch.events) events.push(event);
      if (number) this.#folded.delete(receipt);
      else this.#folded.add(receipt);
      this.#batch = number ?? this.#batch;
    }
    return events;
  }

  /** The best state that this machine has, if it lies beyond `seq`. The batches then count from there. */
  async stateBeyond(seq: number, options: SupervisorOptions): Promise<Replayed | undefined> {
    const { store, outbox } = this.#courier;
    if (!store.isRemote) return seq < 0 ? this.#read(options).catch(() => undefined) : undefined;
    const last = outbox.lastState(this.#id, options.charts.version);
    const supervisor = last && last.seq > seq && revive(last.state, options);
    if (!supervisor) return undefined;
    this.#batch = last.batch;
    this.#folded.clear();
    return { supervisor, head: { seq: last.seq, hash: last.hash } };
  }

  /** Saves the next process from folding the same batches again. Call {@link takeNew} first. */
  keep(supervisor: Supervisor, head: Head): void {
    this.#courier.keepState(supervisor, head, this.#batch);
  }

  /** A local store that is locked or full can still be read. */
  async #read(options: SupervisorOptions): Promise<Replayed | undefined> {
    const { store } = this.#courier;
    const record = await store.session(this.#id);
    return record && restore(store, record, options);
  }
}
