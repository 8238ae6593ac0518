import type { Charts, Supervisor, SupervisorOptions } from '../../supervisor/supervisor.ts';
import { environmentConcealer } from '../environment.ts';
import { DamagedJournal } from '../read.ts';
import type { Replayed } from '../replay.ts';
import type { Head, Store } from '../store.ts';
import { causeOf } from './cause.ts';
import { deliver } from './deliver.ts';
import { type Outage, Outbox } from './outbox.ts';

/** A store that failed rests this many times as long as the failure took, and longer with each further one. */
const REST_FACTOR = 5;
const LONGEST_REST_FACTOR = 30;
const LONGEST_REST_MS = 60_000;
/** A failure quicker than this is not worth sparing another process. */
const SLOW_MS = 500;
const ROUND_EVERY_MS = 1000;
/** The time that closing gives to the batches of sessions that are not open here. */
const CLOSING_ROUND_MS = 1000;

/**
 * Stands between a process's sessions and their store. It leaves a failing store alone, so that few calls wait for
 * it, and delivers what waits in the outbox once the store is back.
 */
export class Courier {
  readonly store: Store;
  readonly outbox: Outbox;
  readonly #charts: Charts;
  /** Sessions whose journal is damaged. Their batches stay in the outbox. */
  readonly #undeliverable = new Set<string>();
  readonly #concealEnvironment = environmentConcealer();
  #outage?: Outage;
  #hasBegun = false;
  /** Whether the store has answered this process since it last insisted. */
  #hasAnswered = false;
  #failedAt = performance.now();
  #timer?: NodeJS.Timeout;
  #round?: Promise<void>;

  constructor(store: Store, charts: Charts) {
    this.store = store;
    this.outbox = new Outbox(store.outboxFile);
    this.#charts = charts;
  }

  /** The text without the secrets that this process knows: the store's, and those in its environment. */
  conceal(text: string): string {
    return this.#concealEnvironment(this.store.conceal(text));
  }

  /** What to tell the user while the store fails. The cause stays the same through one outage. */
  describeOutage(): string {
    const where = this.outbox.isWritable
      ? 'on this machine'
      : 'in memory, for as long as this process lives,';
    return `The journal cannot be written: ${this.#outage?.cause.replace(/\.?$/, '.')} Events wait ${where} until it can.`;
  }

  /** Gives nothing when the store fails or is resting. Only a {@link DamagedJournal} rejects. */
  async attempt<Result>(use: (store: Store) => Promise<Result>): Promise<Result | undefined> {
    this.#begin();
    const earlier = this.#outage;
    // A rest longer than any that is given comes from a clock that was set back.
    const rest = earlier ? earlier.until - Date.now() : 0;
    if (rest > 0 && rest <= LONGEST_REST_MS) {
      this.#planRound();
      return undefined;
    }
    const startedAt = performance.now();
    try {
      const result = await use(this.store);
      this.#hasAnswered = true;
      if (earlier) this.outbox.outage = this.#outage = undefined;
      return result;
    } catch (error) {
      if (error instanceof DamagedJournal) throw error;
      this.#fail(
        causeOf(error as Error, this.store),
        (earlier?.failures ?? 0) + 1,
        performance.now() - startedAt,
      );
      return undefined;
    }
  }

  /** Ends the rest, for a last try. A process that has just come, such as a hook's, does not get one. */
  insist(): void {
    if (!this.#outage || !(this.#hasAnswered || performance.now() - this.#failedAt > ROUND_EVERY_MS)) return;
    this.#hasAnswered = false;
    this.#outage.until = 0;
  }

  /** A session's latest state, with all that waited for it in its journal. See {@link attempt}. */
  fetch(id: string, options: SupervisorOptions): Promise<Replayed | undefined> {
    return this.attempt(async (store) => {
      const stored = await deliver(store, this.outbox, id, options);
      if (stored.head.seq === 0) this.outbox.dropState(id);
      return stored;
    });
  }

  /** Keeps a state on this machine, from which the session can go on while a remote store is away. */
  keepState(supervisor: Supervisor, { seq, hash }: Head, batch = 0): void {
    const state = this.store.isRemote && supervisor.persist();
    if (!state) return;
    const { version } = this.#charts;
    this.outbox.saveState(supervisor.context.session.id, {
      seq,
      hash,
      batch,
      version,
      state: JSON.stringify(state),
    });
  }

  /** Delivers everything that waits, rest or no rest. It is for a person's command, which can wait. */
  async deliverNow(): Promise<void> {
    this.#begin();
    if (this.#outage) this.#outage.until = 0;
    await this.#deliverAll(Infinity);
  }

  /** Makes a last round, and closes the store. */
  async close(): Promise<void> {
    await this.#round;
    await this.#deliverAll(CLOSING_ROUND_MS);
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.outbox.close();
    await this.store.close();
  }

  /** Takes over what earlier processes have left. */
  #begin(): void {
    if (this.#hasBegun) return;
    this.#hasBegun = true;
    this.#outage = this.outbox.outage;
    this.#planRound();
  }

  #planRound(): void {
    this.#timer ??= setTimeout(() => {
      this.#round = this.#deliverAll(Infinity).then((isDone) => {
        this.#timer = undefined;
        if (!isDone) this.#planRound();
      });
    }, ROUND_EVERY_MS).unref();
  }

  /** Gives false when something is left for a later round. */
  async #deliverAll(patienceMs: number): Promise<boolean> {
    const deadline = performance.now() + patienceMs;
    for (const id of this.outbox.sessions()) {
      if (performance.now() > deadline) return false;
      if (this.#undeliverable.has(id)) continue;
      const stored = await this.fetch(id, { charts: this.#charts }).catch(() => 'damaged' as const);
      if (!stored) return false;
      if (stored === 'damaged' || stored.damage) this.#undeliverable.add(id);
      else if (stored.supervisor) this.keepState(stored.supervisor, stored.head);
    }
    return true;
  }

  #fail(cause: string, failures: number, tookMs: number): void {
    this.#failedAt = performance.now();
    const rest = Math.min(tookMs * Math.min(REST_FACTOR * failures, LONGEST_REST_FACTOR), LONGEST_REST_MS);
    this.#outage = { cause: this.#outage?.cause ?? cause, failures, until: Date.now() + rest };
    this.outbox.outage = tookMs > SLOW_MS ? this.#outage : { ...this.#outage, until: 0 };
    this.#planRound();
  }
}
