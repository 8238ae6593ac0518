import { randomUUID } from 'node:crypto';
import type { EventBody, SessionEvent, SessionInfo } from '../../machines/events.ts';
import { Supervisor, type SupervisorOptions } from '../supervisor/supervisor.ts';
import { Appender } from './appender.ts';
import { EMPTY_HEAD } from './chain.ts';
import { Masker } from './mask.ts';
import { Backlog } from './outage/backlog.ts';
import type { Courier } from './outage/courier.ts';
import type { Batch } from './outage/outbox.ts';
import { describeDamage, parseEntry } from './read.ts';
import { fold, type Replayed, replay } from './replay.ts';
import type { Head } from './store.ts';

/** Folds an event into the machines, and adds it to the transaction. `effect` names the request that it answers. */
export type RecordEvent = (event: EventBody & { effect?: string }) => void;

export interface RecorderOptions extends SupervisorOptions {
  /** The way to the store. With none, the session lives in memory only. */
  courier?: Courier;
  now(): number;
}

const MAX_FOLLOW_UPS = 20;

/**
 * Keeps one session's machines and its journal in step. Other processes may write the same session: a transaction
 * that loses the race is decided again on the newer state. While the store fails, events wait in the outbox.
 */
export class Recorder {
  readonly masker: Masker;
  head: Head = EMPTY_HEAD;
  /** Why events wait in the outbox, while they do. */
  outage?: string;
  readonly #options: RecorderOptions;
  readonly #id: string;
  readonly #session: SessionInfo;
  #supervisor?: Supervisor;
  #courier?: Courier;
  #appender?: Appender;
  #backlog?: Backlog;
  /** Why nothing more will be stored. */
  #detached?: string;
  /** The events of the transaction under way. */
  #unsaved: SessionEvent[] = [];
  #started = false;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(session: SessionInfo, options: RecorderOptions) {
    const { courier } = options;
    this.masker = new Masker(courier && ((text) => courier.conceal(text)));
    this.#options = options;
    this.#id = session.id;
    this.#courier = courier;
    this.#appender = courier && new Appender(courier);
    this.#session = this.masker.mask(session);
  }

  get supervisor(): Supervisor {
    this.#supervisor ??= new Supervisor(this.#session, this.#options);
    return this.#supervisor;
  }

  /** Whether the session has any event yet. */
  get started(): boolean {
    return this.#started;
  }

  /** Why events are not reaching the store, while they are not. */
  get trouble(): string | undefined {
    return this.#detached ?? this.outage;
  }

  /** Whether not even the outbox can be written, so that the state folder itself is at fault. */
  get lacksDisk(): boolean {
    return this.outage !== undefined && this.#courier?.outbox.isWritable === false;
  }

  /** Goes to where the journal ends or, while the store is away, to where this machine last saw the session. */
  load(): Promise<void> {
    return this.#enqueue(() => this.#reload());
  }

  /**
   * Runs `work` on the latest state, and stores what it records, all or nothing. `work` may run more than once,
   * so it must do nothing but read the machines and record.
   */
  transact<Result>(work: (record: RecordEvent) => Result): Promise<Result> {
    return this.#enqueue(async () => {
      if (this.#backlog) await this.#reload();
      for (;;) {
        const at = this.#options.now();
        const result = work((event) => this.#record(event, at));
        if (await this.#save()) return result;
      }
    });
  }

  /** Folds events that have their time already, such as a parent's before a fork. */
  inherit(events: SessionEvent[]): void {
    for (const event of events) this.#add(event);
  }

  /** Takes in what other processes have written. */
  catchUp(): Promise<void> {
    return this.#enqueue(async () => {
      if (this.#backlog) return this.#reload();
      if (this.#unsaved.length > 0) return;
      const isCurrent = await this.#courier?.attempt(async (store) => {
        const record = await store.session(this.#id);
        if (!record || record.head.seq <= this.head.seq) return true;
        const later = await replay(store, record, this.#options, {
          supervisor: this.supervisor,
          head: this.head,
        });
        this.head = later.head;
        return !later.damage;
      });
      if (!isCurrent) await this.#reload();
    });
  }

  /** The session's latest stored events, at most `count` of them. */
  async recent(count: number): Promise<SessionEvent[]> {
    const after = Math.max(this.head.seq - count, 0);
    const entries = await this.#courier?.attempt((store) => store.entries(this.#id, after, count));
    return entries?.map((entry) => parseEntry(entry).event) ?? [];
  }

  /** Makes one more try at anything that waits, and stores a snapshot. */
  flush(): Promise<void> {
    return this.#enqueue(async () => {
      await this.#save();
      if (this.#backlog) {
        this.#courier?.insist();
        await this.#reload();
      }
      if (this.#backlog) this.#backlog.keep(this.supervisor, this.head);
      else await this.#appender?.snapshot(this.supervisor, this.head);
    });
  }

  /** Notes that the user is told of the outage now, and says whether some process had done so before. */
  markTold(): boolean {
    return this.#courier?.outbox.markTold(this.#id) ?? false;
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
      this.#add(Object.assign(this.masker.mask(next), { at }));
    }
  }

  #add(event: SessionEvent): void {
    this.#fold(event);
    if (this.#courier) this.#unsaved.push(event);
    else this.head = { ...this.head, seq: this.head.seq + 1 };
  }

  #fold(event: SessionEvent): void {
    this.#supervisor = fold(this.#supervisor, event, this.#id, this.#options);
    this.#started = true;
  }

  /** Gives false when another writer came first. The transaction is then undone. */
  async #save(): Promise<boolean> {
    const events = this.#unsaved;
    if (!this.#courier || events.length === 0) return true;
    this.#unsaved = [];
    const batch = { session: this.#id, receipt: randomUUID(), after: this.head.seq, events };
    if (!this.#backlog) {
      const head = await this.#appender
        ?.append(this.supervisor, this.head, batch)
        .catch(({ message }) => this.#detach(message));
      if (head) {
        this.head = head;
        return true;
      }
      if (head === false && (await this.#fetch())) return false;
    }
    if (this.#courier) this.#hold(this.#courier, batch);
    return true;
  }

  #hold(courier: Courier, batch: Batch): void {
    const isFirst = !this.#backlog;
    const backlog = this.#goOffline(courier);
    if (!backlog.add(batch))
      this.#detach(`${this.outage} Too many are waiting, so no more of this session is recorded.`);
    else if (isFirst) {
      this.#foldWaiting(backlog);
      backlog.keep(this.supervisor, this.head);
    }
  }

  async #reload(): Promise<void> {
    if ((await this.#fetch()) || !this.#courier) return;
    const backlog = this.#goOffline(this.#courier);
    const later = await backlog.stateBeyond(this.#started ? this.head.seq : -1, this.#options);
    if (later) this.#adopt(later);
    if (this.#courier) this.#foldWaiting(backlog);
  }

  /** Takes the store's state, if it can be had and built on. */
  async #fetch(): Promise<boolean> {
    const stored = await this.#courier
      ?.fetch(this.#id, this.#options)
      .catch(({ message }) => this.#detach(message));
    if (!stored) return false;
    if (stored.damage && this.#started) this.#detach(describeDamage(this.#id, stored.damage));
    else if (!stored.supervisor && this.#started)
      this.#detach(`The journal of session ${this.#id} has been removed.`);
    else this.#adopt(stored);
    if (this.#backlog) this.#courier?.keepState(this.supervisor, this.head);
    this.#backlog = this.outage = undefined;
    return this.#courier !== undefined;
  }

  #goOffline(courier: Courier): Backlog {
    this.outage ??= courier.describeOutage();
    this.#backlog ??= new Backlog(courier, this.#id);
    return this.#backlog;
  }

  #foldWaiting(backlog: Backlog): void {
    for (const event of backlog.takeNew())
      if (event.type !== 'session.started' || !this.#started) this.#fold(event);
  }

  #adopt({ supervisor, head, damage }: Replayed): void {
    this.#supervisor = supervisor;
    this.#started = supervisor !== undefined;
    this.#unsaved = [];
    this.head = head;
    if (damage) this.#detach(describeDamage(this.#id, damage));
  }

  /** Goes on in memory for good. Nothing may be chained on to a damaged journal. */
  #detach(cause: string): void {
    this.#detached = cause;
    this.#courier = this.#appender = this.#backlog = this.outage = undefined;
  }
}
