import type { SessionEvent } from '../../../machines/events.ts';
import type { Head } from '../store.ts';
import type { Value } from '../stores/sql-store.ts';
import { SqliteFile } from '../stores/sqlite-file.ts';

/** One transaction's events. They may have reached the store already, if only its answer was lost. */
export interface Batch {
  session: string;
  receipt: string;
  /** The last position that their writer knew of. If they are in the journal, they are beyond it. */
  after: number;
  events: SessionEvent[];
}

/** A session's machines as this machine last had them: at `head`, and then past the batches up to number `batch`. */
export interface LastState extends Head {
  batch: number;
  version: string;
  state: string;
}

/** A store's failure. It is left alone `until` then, in milliseconds since 1970. */
export interface Outage {
  cause: string;
  failures: number;
  until: number;
}

const MIGRATIONS = [
  `CREATE TABLE batches (
    number INTEGER PRIMARY KEY AUTOINCREMENT, session TEXT NOT NULL, receipt TEXT NOT NULL UNIQUE,
    after INTEGER NOT NULL, events TEXT NOT NULL
  );
  CREATE INDEX batches_by_session ON batches (session, number);
  CREATE TABLE states (
    session TEXT PRIMARY KEY, saved_at INTEGER NOT NULL, seq INTEGER NOT NULL, hash TEXT NOT NULL,
    batch INTEGER NOT NULL, version TEXT NOT NULL, state TEXT NOT NULL
  );
  CREATE INDEX states_by_age ON states (saved_at);
  CREATE TABLE outage (one INTEGER PRIMARY KEY, cause TEXT NOT NULL, failures INTEGER NOT NULL, until INTEGER NOT NULL);
  CREATE TABLE told (session TEXT PRIMARY KEY)`,
];

const MAX_IN_MEMORY = 50_000;
const STATE_KEPT_MS = 7 * 24 * 3_600_000;

/**
 * What this machine's processes share while the store fails. No method throws: when the disk fails too, batches
 * wait in memory, and the rest is done without.
 */
export class Outbox {
  /** Whether the latest write reached the disk. */
  isWritable = true;
  readonly #file: SqliteFile;
  #inMemory: Batch[] = [];

  constructor(path: string) {
    this.#file = new SqliteFile(path, MIGRATIONS);
  }

  /** Gives false when there is no room for the batch anywhere. */
  add(batch: Batch): boolean {
    if (this.#inMemory.length >= MAX_IN_MEMORY) return false;
    this.#inMemory.push(batch);
    const sql = 'INSERT OR REPLACE INTO batches (session, receipt, after, events) VALUES ($1, $2, $3, $4)';
    const failed = this.#inMemory.findIndex(
      ({ session, receipt, after, events }) =>
        !this.#run(sql, [session, receipt, after, JSON.stringify(events)]),
    );
    this.#inMemory.splice(0, failed < 0 ? Infinity : failed);
    return true;
  }

  /** A session's batches beyond number `from`, oldest first. Those in memory have no number. */
  waiting(session: string, from = 0, limit = -1): (Batch & { number?: number })[] {
    const stored = this.#all<Omit<Batch, 'events'> & { number: number; events: string }>(
      'SELECT * FROM batches WHERE session = $1 AND number > $2 ORDER BY number LIMIT $3',
      [session, from, limit],
    ).map((row) => ({ ...row, events: JSON.parse(row.events) }));
    return stored.length === limit
      ? stored
      : [...stored, ...this.#inMemory.filter((batch) => batch.session === session)];
  }

  /** The sessions that have batches waiting. */
  sessions(): string[] {
    const stored = this.#all<Pick<Batch, 'session'>>('SELECT DISTINCT session FROM batches');
    return [...new Set([...stored, ...this.#inMemory].map(({ session }) => session))];
  }

  /** Lets go of batches that need wait no longer. */
  clear(session: string, batches: Batch[]): void {
    if (batches.length === 0) return;
    const receipts = new Set(batches.map(({ receipt }) => receipt));
    this.#inMemory = this.#inMemory.filter(({ receipt }) => !receipts.has(receipt));
    this.#run('DELETE FROM batches WHERE receipt IN (SELECT value FROM json_each($1))', [
      JSON.stringify([...receipts]),
    ]);
    this.#run('DELETE FROM told WHERE session = $1', [session]);
  }

  lastState(session: string, version: string): LastState | undefined {
    return this.#all<LastState>('SELECT * FROM states WHERE session = $1 AND version = $2', [
      session,
      version,
    ])[0];
  }

  /** Keeps the state for a week, unless another process has saved a later one. */
  saveState(session: string, { seq, hash, batch, version, state }: LastState): void {
    const now = Date.now();
    this.#run('DELETE FROM states WHERE saved_at < $1', [now - STATE_KEPT_MS]);
    this.#run(
      `INSERT OR REPLACE INTO states SELECT $1, $2, $3, $4, $5, $6, $7
        WHERE NOT EXISTS (SELECT 1 FROM states WHERE session = $1 AND seq > $3)`,
      [session, now, seq, hash, batch, version, state],
    );
  }

  dropState(session: string): void {
    if (this.#file.exists) this.#run('DELETE FROM states WHERE session = $1', [session]);
  }

  get outage(): Outage | undefined {
    return this.#all<Outage>('SELECT * FROM outage')[0];
  }

  set outage(outage: Outage | undefined) {
    if (outage)
      this.#run('INSERT OR REPLACE INTO outage VALUES (1, $1, $2, $3)', [
        outage.cause,
        outage.failures,
        outage.until,
      ]);
    else this.#run('DELETE FROM outage');
  }

  /** Notes that a session's user is told of the outage now, and says whether any process had done so before. */
  markTold(session: string): boolean {
    return this.#run('INSERT OR IGNORE INTO told VALUES ($1)', [session]) === 0;
  }

  close(): void {
    this.#file.close();
  }

  #run(sql: string, values?: Value[]): number | undefined {
    try {
      this.isWritable = true;
      return this.#file.run(sql, values);
    } catch {
      this.isWritable = false;
      return undefined;
    }
  }

  #all<Row>(sql: string, values?: Value[]): Row[] {
    try {
      return this.#file.all<Row>(sql, values);
    } catch {
      return [];
    }
  }
}
