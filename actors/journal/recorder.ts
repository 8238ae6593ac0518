import type { EventBody, SessionEvent, SessionInfo } from '../../machines/events.ts';
import { summarise } from '../supervisor/status.ts';
import { Supervisor, type SupervisorOptions } from '../supervisor/supervisor.ts';
import { chain, EMPTY_HEAD } from './chain.ts';
import { Masker } from './mask.ts';
import { DamagedJournal, describeDamage, parseEntry } from './read.ts';
import { type Replayed, replay, restore, saveSnapshot } from './replay.ts';
import type { Head, Store } from './store.ts';

/** Folds an event into the machines, and adds it to the transaction. `effect` names the request that it answers. */
export type RecordEvent = (event: EventBody & { effect?: string }) => void;

export interface RecorderOptions extends SupervisorOptions {
  /** With none, the session lives in memory only. */
  store?: Store;
  now(): number;
}

const SNAPSHOT_EVERY = 250;
/** A failing store may block for seconds, so it is left alone for this long. */
const RETRY_AFTER_MS = 10_000;
const MAX_UNSAVED = 50_000;
const MAX_FOLLOW_UPS = 20;

/**
 * Keeps one session's machines and its journal in step. Other processes may write the same session: a transaction
 * that loses the race is decided again on the newer state. While the store fails, events wait in memory.
 */
export class Recorder {
  readonly masker = new Masker();
  head: Head = EMPTY_HEAD;
  /** Why events are not reaching the store, while they are not. */
  trouble?: string;
  readonly #options: RecorderOptions;
  readonly #id: string;
  readonly #session: SessionInfo;
  #supervisor?: Supervisor;
  #store?: Store;
  #unsaved: SessionEvent[] = [];
  #failedAt?: number;
  #snapshotSeq = 0;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(session: SessionInfo, options: RecorderOptions, stored?: Replayed) {
    this.#options = options;
    this.#id = session.id;
    this.#store = options.store;
    this.#session = this.masker.mask(session);
    if (stored) this.#adopt(stored);
  }

  get supervisor(): Supervisor {
    this.#supervisor ??= new Supervisor(this.#session, this.#options);
    return this.#supervisor;
  }

  /** Whether the session has any event yet. */
  get started(): boolean {
    return this.head.seq > 0 || this.#unsaved.length > 0;
  }

  /**
   * Runs `work` on the latest state, and stores what it records, all or nothing. `work` may run more than once,
   * so it must do nothing but read the machines and record.
   */
  transact<Result>(work: (record: RecordEvent) => Result): Promise<Result> {
    return this.#enqueue(async () => {
      for (;;) {
        const earlier = this.#unsaved.length;
        const at = this.#options.now();
        const result = work((event) => this.#record(event, at));
        if (await this.#save(earlier)) return result;
      }
    });
  }

  /** Folds events that have their time already, such as a parent's before a fork. */
  inherit(events: SessionEvent[]): void {
    for (const event of events) this.#fold(event);
  }

  /** Takes in what other processes have written. */
  catchUp(): Promise<void> {
    return this.#enqueue(async () => {
      if (this.#unsaved.length > 0) return;
      await this.#tryStore(async (store) => {
        const record = await store.session(this.#id);
        if (!record || record.head.seq <= this.head.seq) return;
        this.#adopt(
          await replay(store, record, this.#options, { supervisor: this.supervisor, head: this.head }),
        );
      });
    });
  }

  /** The session's latest stored events, at most `count` of them. */
  async recent(count: number): Promise<SessionEvent[]> {
    const after = Math.max(this.head.seq - count, 0);
    const entries = await this.#enqueue(() =>
      this.#tryStore((store) => store.entries(this.#id, after, count)),
    );
    return entries?.map((entry) => parseEntry(entry).event) ?? [];
  }

  /** Makes one more try at anything unsaved, and stores a snapshot. */
  flush(): Promise<void> {
    return this.#enqueue(async () => {
      this.#failedAt = undefined;
      while (!(await this.#save(this.#unsaved.length)));
      await this.#snapshot(1);
    });
  }

  #enqueue<Result>(job: () => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(job);
    this.#queue = result.catch(() => {});
    return result;
  }

  #record(event: EventBody, at: number): void {
    let next: EventBody | undefined = event;
    for (let count = 0; next; count++, next = this.supervisor.followUp()) {
      if (count > MAX_FOLLOW_UPS) throw new Error(`A machine keeps asking for ${next.type}.`);
      this.#fold({ ...this.masker.mask(next), at });
    }
  }

  #fold(event: SessionEvent): void {
    if (event.type === 'session.started')
      this.#supervisor = new Supervisor({ ...event.session, id: this.#id }, this.#options);
    this.supervisor.send(event);
    if (this.#store) this.#unsaved.push(event);
    else this.head = { ...this.head, seq: this.head.seq + 1 };
  }

  /** Gives false when another writer came first. Then all but the first `keep` unsaved events are undone. */
  async #save(keep: number): Promise<boolean> {
    const last = this.#unsaved.at(-1);
    if (!last) return true;
    const won = await this.#tryStore(async (store) => {
      const entries = chain(this.#id, this.head, this.#unsaved);
      const { seq, hash } = entries.at(-1) ?? this.head;
      const record = { ...summarise(this.supervisor), id: this.#id, head: { seq, hash }, updatedAt: last.at };
      if (!(await store.append(record, this.head, entries))) return this.#rebase(store, keep);
      this.head = record.head;
      this.#unsaved = [];
      this.trouble = undefined;
      return true;
    });
    if (won) await this.#snapshot(SNAPSHOT_EVERY);
    return won !== false;
  }

  async #rebase(store: Store, keep: number): Promise<false> {
    const record = await store.session(this.#id);
    if (!record) throw new DamagedJournal(`The journal of session ${this.#id} has been removed.`);
    const stored = await restore(store, record, this.#options);
    if (stored.damage) throw new DamagedJournal(describeDamage(this.#id, stored.damage));
    const waiting = this.#unsaved.slice(0, keep).filter(({ type }) => type !== 'session.started');
    this.#unsaved = [];
    this.#adopt(stored);
    this.inherit(waiting);
    return false;
  }

  #adopt({ supervisor, head, damage }: Replayed): void {
    this.#supervisor = supervisor;
    this.head = head;
    if (damage) this.#detach(describeDamage(this.#id, damage));
  }

  async #snapshot(distance: number): Promise<void> {
    if (this.#unsaved.length > 0 || this.head.seq - this.#snapshotSeq < distance) return;
    this.#snapshotSeq = this.head.seq;
    await this.#tryStore((store) => saveSnapshot(store, this.supervisor, this.head));
  }

  async #tryStore<Result>(use: (store: Store) => Promise<Result>): Promise<Result | undefined> {
    const resting = this.#failedAt !== undefined && performance.now() - this.#failedAt < RETRY_AFTER_MS;
    if (!this.#store || resting) return undefined;
    try {
      return await use(this.#store);
    } catch (error) {
      const { message } = error as Error;
      this.#failedAt = performance.now();
      this.trouble = error instanceof DamagedJournal ? message : `The journal cannot be written: ${message}`;
      if (error instanceof DamagedJournal || this.#unsaved.length > MAX_UNSAVED) this.#detach(this.trouble);
      return undefined;
    }
  }

  /** Goes on in memory for good. Nothing may be chained on to a damaged journal. */
  #detach(trouble: string): void {
    this.trouble = trouble;
    this.#store = undefined;
    this.#unsaved = [];
  }
}
