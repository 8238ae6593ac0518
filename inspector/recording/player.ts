import type { Snapshot } from 'xstate';
import { EMPTY_HEAD } from '../../actors/journal/chain.ts';
import { type Damage, type Entry, parseEntry, walkChain } from '../../actors/journal/read.ts';
import { restore } from '../../actors/journal/replay.ts';
import type { Head, SessionRecord, Store } from '../../actors/journal/store.ts';
import { type Charts, Supervisor, type SupervisorOptions } from '../../actors/supervisor/supervisor.ts';
import type { Catalogue } from '../chart/catalogue.ts';
import type { Frame, Move } from './frame.ts';
import type { Pace } from './pace.ts';
import { Tracer } from './tracer.ts';

export interface PlayerParts {
  store: Store;
  charts: Charts;
  catalogue: Catalogue;
  pace: Pace;
}

/** All that a player needs to go on from a position. */
export interface Bookmark {
  head: Head;
  state?: Snapshot<unknown>;
  moves: [path: string, move: Move][];
}

/** Plays a journal through the machines one entry at a time, and stops at damage. */
export class Player {
  readonly tracer: Tracer;
  supervisor?: Supervisor;
  head: Head = EMPTY_HEAD;
  damage?: Damage;
  readonly #store: Store;
  readonly #options: SupervisorOptions;

  constructor({ store, charts, catalogue }: PlayerParts) {
    this.#store = store;
    this.tracer = new Tracer(catalogue);
    this.#options = { charts, inspect: this.tracer.inspect };
  }

  /** Goes to a position by way of the nearest stored snapshot. Moves made before that snapshot stay unknown. */
  async jump(record: SessionRecord, to: number): Promise<void> {
    const snapshot = await this.#store.snapshot(record.id, this.#options.charts.version, to);
    const start = await restore(this.#store, record, { ...this.#options, to: snapshot?.seq ?? 0 });
    this.supervisor = start.supervisor;
    this.head = start.head;
    this.tracer.moves.clear();
    await this.play(record, to);
  }

  bookmark(): Bookmark {
    return { head: this.head, state: this.supervisor?.persist(), moves: [...this.tracer.moves] };
  }

  /** Goes to a bookmark. One made after a machine threw has no state, which is then found again by replay. */
  async resume(record: SessionRecord, { head, state, moves }: Bookmark): Promise<void> {
    if (state) {
      const copy = JSON.parse(JSON.stringify(state));
      this.supervisor = new Supervisor(copy.context.session, this.#options, copy);
      this.head = head;
    } else await this.jump(record, head.seq);
    for (const [path, move] of moves) this.tracer.moves.set(path, move);
  }

  /** Goes on to a position, and calls `visit` once the machines have taken each entry. */
  async play(record: SessionRecord, to: number, visit?: (entry: Entry) => void): Promise<void> {
    this.damage = await walkChain(
      this.#store,
      record,
      (stored) => {
        const entry = parseEntry(stored);
        const { event, seq, hash } = entry;
        this.tracer.seq = seq;
        if (event.type === 'session.started')
          this.supervisor = new Supervisor({ ...event.session, id: record.id }, this.#options);
        this.supervisor?.send(event);
        this.head = { seq, hash };
        visit?.(entry);
      },
      { from: this.head, to },
    );
  }

  frame(): Frame {
    return this.supervisor ? this.tracer.frame(this.supervisor.actor) : [];
  }
}
