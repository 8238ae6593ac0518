import { findSession } from '../../actors/journal/find-session.ts';
import { restore } from '../../actors/journal/replay.ts';
import type { SessionRecord, Store } from '../../actors/journal/store.ts';
import type { Session } from '../../actors/session/session.ts';
import { Steersman } from '../../actors/session/steersman.ts';
import type { Charts, Supervisor } from '../../actors/supervisor/supervisor.ts';
import { Catalogue } from '../chart/catalogue.ts';
import { Journals } from '../recording/journals.ts';
import { Pace } from '../recording/pace.ts';
import type { Recordings } from '../recording/recording.ts';

export interface InspectionOptions {
  /** How the journal will say that a decision came. */
  via?: string;
  /** For an export: the session as it stood, so that every answer is about the same entries while it runs on. */
  frozen?: SessionRecord;
  /** What to show in place of the store's sessions. */
  recordings?(catalogue: Catalogue): Recordings;
}

/** What endpoints work with: one Steersman's store and machines, and what has been read of them. */
export class Inspection {
  readonly steersman: Steersman;
  readonly store: Store;
  readonly charts: Charts;
  readonly via: string;
  /** How long a query waits for a long session to be read, before it answers with what there is. */
  readonly patienceMs: number;
  readonly catalogue = new Catalogue();
  readonly pace = new Pace();
  readonly journals: Journals;
  readonly recordings: Recordings;
  /** Aborts when the inspector closes, after which nothing may touch the store. */
  readonly closed: AbortSignal;
  readonly #frozen?: SessionRecord;
  readonly #closing = new AbortController();

  constructor(steersman: Steersman, { via = 'inspector', frozen, recordings }: InspectionOptions = {}) {
    if (!steersman.store) throw new Error('There is nothing to inspect: this Steersman keeps no journal.');
    this.steersman = steersman;
    this.store = steersman.store;
    this.charts = steersman.charts;
    this.via = via;
    this.#frozen = frozen;
    this.patienceMs = frozen ? Infinity : 150;
    this.closed = this.#closing.signal;
    this.catalogue.add(this.charts.machine);
    this.journals = new Journals(this);
    this.recordings = recordings?.(this.catalogue) ?? this.journals;
  }

  async record(session: string): Promise<SessionRecord> {
    return this.#frozen?.id === session ? this.#frozen : findSession(this.store, session);
  }

  /** A session's machines at a position, by default its last. With damage, that is the last sound one. */
  async machinesAt(session: string, to?: number): Promise<Supervisor> {
    const { supervisor } = await restore(this.store, await this.record(session), { charts: this.charts, to });
    if (!supervisor) throw new Error(`The journal of session ${session} has no sound entry.`);
    return supervisor;
  }

  /** Joins a session as one more writer, to act for the person. Its host sees the change at its next event. */
  async withSession<Result>(id: string, work: (session: Session) => Promise<Result>): Promise<Result> {
    // A Steersman keeps a session with the host that first opened it, so the host's own must not be the one to join.
    const outsider = new Steersman(this.steersman.settings, {
      store: this.store,
      concerns: this.charts.concerns,
    });
    const session = await outsider.join(id, { name: this.via });
    try {
      const result = await work(session);
      if (session.recorder.trouble) throw new Error(session.recorder.trouble);
      return result;
    } finally {
      await session.close();
    }
  }

  /** Stops all reading. The store stays open, since it is the Steersman's. */
  close(): void {
    this.#closing.abort();
    this.journals.forget();
  }
}
