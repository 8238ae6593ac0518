import { closeSync, existsSync, mkdirSync, openSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'libsql';
import {
  type Head,
  type SessionRecord,
  SNAPSHOT_SPAN,
  type Store,
  type StoredEntry,
  type StoredSnapshot,
} from './store.ts';
import { trimLog } from './write-ahead-log.ts';

const FORMAT_VERSION = 1;
const LOCK_WAIT_MS = 2000;

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS sessions (
    id TEXT PRIMARY KEY, seq INTEGER NOT NULL, hash TEXT NOT NULL, updated_at INTEGER NOT NULL, summary TEXT NOT NULL
  ) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS entries (
    session TEXT NOT NULL, seq INTEGER NOT NULL, hash TEXT NOT NULL, body TEXT NOT NULL, PRIMARY KEY (session, seq)
  );
  CREATE TABLE IF NOT EXISTS snapshots (
    session TEXT NOT NULL, seq INTEGER NOT NULL, version TEXT NOT NULL, checksum TEXT NOT NULL, state TEXT NOT NULL,
    PRIMARY KEY (session, seq)
  );
  PRAGMA user_version = ${FORMAT_VERSION};`;

interface SessionRow extends Head {
  id: string;
  updated_at: number;
  summary: string;
}

/** The default store: one SQLite file in the state folder, which many processes may share. It opens on first use. */
export class SqliteStore implements Store {
  readonly #stateDir: string;
  readonly #statements = new Map<string, Database.Statement>();
  #database?: Database.Database;

  constructor(stateDir: string) {
    this.#stateDir = stateDir;
  }

  async append({ id, head, updatedAt, ...summary }: SessionRecord, after: Head, entries: StoredEntry[]) {
    const row = [head.seq, head.hash, updatedAt, JSON.stringify(summary), id];
    return this.#transaction(() => {
      const { changes } =
        after.seq === 0
          ? this.#run(
              'INSERT OR IGNORE INTO sessions (seq, hash, updated_at, summary, id) VALUES (?, ?, ?, ?, ?)',
              row,
            )
          : this.#run(
              'UPDATE sessions SET seq = ?, hash = ?, updated_at = ?, summary = ? WHERE id = ? AND hash = ?',
              [...row, after.hash],
            );
      if (changes === 0) return false;
      for (const { seq, hash, body } of entries)
        this.#run('INSERT INTO entries VALUES (?, ?, ?, ?)', [id, seq, hash, body]);
      return true;
    });
  }

  async session(id: string) {
    return this.#all<SessionRow>('SELECT * FROM sessions WHERE id = ?', [id]).map(toRecord)[0];
  }

  async sessions({ prefix = '', limit = -1 } = {}) {
    const sql =
      'SELECT * FROM sessions WHERE substr(id, 1, length(?1)) = ?1 ORDER BY updated_at DESC LIMIT ?2';
    return this.#all<SessionRow>(sql, [prefix, limit]).map(toRecord);
  }

  async entries(id: string, after: number, limit: number) {
    const sql = 'SELECT seq, hash, body FROM entries WHERE session = ? AND seq > ? ORDER BY seq LIMIT ?';
    return this.#all<StoredEntry>(sql, [id, after, limit]);
  }

  async snapshot(id: string, version: string, upTo: number) {
    const sql = `SELECT seq, version, checksum, state FROM snapshots
      WHERE session = ? AND version = ? AND seq <= ? ORDER BY seq DESC LIMIT 1`;
    return this.#all<StoredSnapshot>(sql, [id, version, upTo])[0];
  }

  async saveSnapshot(id: string, { seq, version, checksum, state }: StoredSnapshot) {
    this.#transaction(() => {
      this.#run('DELETE FROM snapshots WHERE session = ? AND seq BETWEEN ? AND ?', [
        id,
        seq - (seq % SNAPSHOT_SPAN),
        seq,
      ]);
      this.#run('INSERT INTO snapshots VALUES (?, ?, ?, ?, ?)', [id, seq, version, checksum, state]);
    });
  }

  async close() {
    this.#statements.clear();
    if (this.#database) trimLog(this.#database, this.#file);
    this.#database?.close();
    this.#database = undefined;
  }

  #transaction<Result>(work: () => Result): Result {
    const database = this.#open();
    this.#run('BEGIN IMMEDIATE', []);
    try {
      const result = work();
      this.#run('COMMIT', []);
      return result;
    } finally {
      if (database.inTransaction) database.exec('ROLLBACK');
    }
  }

  #run(sql: string, values: (string | number)[]) {
    return this.#statement(sql).run(values);
  }

  /** Reading creates nothing: with no file yet, there are no rows. */
  #all<Row>(sql: string, values: (string | number)[]): Row[] {
    if (!this.#database && !existsSync(this.#file)) return [];
    return this.#statement(sql).all(values) as Row[];
  }

  #statement(sql: string): Database.Statement {
    const statement = this.#statements.get(sql) ?? this.#open().prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  get #file(): string {
    return join(this.#stateDir, 'journal.db');
  }

  #open(): Database.Database {
    if (this.#database) return this.#database;
    mkdirSync(this.#stateDir, { recursive: true, mode: 0o700 });
    // SQLite gives its side files the mode of this one. Closing a file drops this process's locks on it, so only a new one is touched.
    if (!existsSync(this.#file)) closeSync(openSync(this.#file, 'a', 0o600));
    const database = new Database(this.#file, { timeout: LOCK_WAIT_MS });
    try {
      prepare(database);
    } catch (error) {
      database.close();
      throw new Error(`Cannot open ${this.#file}: ${(error as Error).message}`, { cause: error });
    }
    this.#database = database;
    return database;
  }
}

function prepare(database: Database.Database): void {
  const [[version]] = database.prepare('PRAGMA user_version').raw().all() as [[number]];
  if (version > FORMAT_VERSION) {
    throw new Error(
      `it has format ${version}, and this release reads up to ${FORMAT_VERSION}. Upgrade Steersman.`,
    );
  }
  if (version === 0) database.exec(`PRAGMA journal_mode = WAL; BEGIN IMMEDIATE; ${SCHEMA} COMMIT;`);
  // In WAL mode a commit then survives any end of the process, with no wait for the disk.
  database.exec('PRAGMA synchronous = NORMAL');
}

function toRecord({ id, seq, hash, updated_at, summary }: SessionRow): SessionRecord {
  return { ...readSummary(summary), id, head: { seq, hash }, updatedAt: updated_at };
}

/** One unreadable summary must not hide the other sessions. */
function readSummary(json: string) {
  try {
    return JSON.parse(json);
  } catch {
    return { host: '', workspace: '', mode: '', state: 'damaged', refusals: 0, unverified: false };
  }
}
