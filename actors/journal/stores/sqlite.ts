import { join } from 'node:path';
import { type Removal, SNAPSHOT_SPAN, type StoredSnapshot } from '../store.ts';
import { type Append, SqlStore, type Value } from './sql-store.ts';
import { SqliteFile } from './sqlite-file.ts';

const HEAD_MOVED = 'the head has moved';

/** An insert into `links` adds an entry and moves the head, so that the usual append is one statement. */
const MIGRATIONS = [
  `CREATE TABLE sessions (
    id TEXT PRIMARY KEY, seq INTEGER NOT NULL, hash TEXT NOT NULL, updated_at INTEGER NOT NULL, summary TEXT NOT NULL
  ) WITHOUT ROWID;
  CREATE TABLE entries (
    session TEXT NOT NULL, seq INTEGER NOT NULL, hash TEXT NOT NULL, body TEXT NOT NULL, receipt TEXT,
    PRIMARY KEY (session, seq)
  );
  CREATE TABLE snapshots (
    session TEXT NOT NULL, seq INTEGER NOT NULL, version TEXT NOT NULL, checksum TEXT NOT NULL, state TEXT NOT NULL,
    PRIMARY KEY (session, seq)
  );
  CREATE TABLE tallies (session TEXT PRIMARY KEY, workspace TEXT NOT NULL, tally TEXT NOT NULL);
  CREATE TABLE removals (
    session TEXT NOT NULL, seq INTEGER NOT NULL, hash TEXT NOT NULL, removed_at INTEGER NOT NULL, removed_by TEXT NOT NULL
  );
  CREATE VIEW links (id, seq, hash, body, receipt, previous, updated_at, summary) AS SELECT 0, 0, 0, 0, 0, 0, 0, 0 WHERE 0;
  CREATE TRIGGER link INSTEAD OF INSERT ON links BEGIN
    UPDATE sessions SET seq = new.seq, hash = new.hash, updated_at = new.updated_at, summary = new.summary
      WHERE id = new.id AND hash = new.previous;
    SELECT RAISE(ABORT, '${HEAD_MOVED}') WHERE changes() = 0;
    INSERT INTO entries VALUES (new.id, new.seq, new.hash, new.body, new.receipt);
  END`,
];

/** The default store: one SQLite file in the state folder, which many processes may share. It opens on first use. */
export class SqliteStore extends SqlStore {
  readonly isRemote = false;
  readonly outboxFile: string;
  protected readonly prefix = '';
  readonly #file: SqliteFile;

  constructor(stateDir: string) {
    super();
    this.outboxFile = join(stateDir, 'outbox.db');
    this.#file = new SqliteFile(join(stateDir, 'journal.db'), MIGRATIONS);
  }

  protected async write(append: Append) {
    try {
      const isOneStatement = append.after.seq > 0 && append.entries.length === 1 && !append.tally;
      if (isOneStatement) this.#insert(append);
      else this.#file.transaction(() => this.#insert(append));
      return true;
    } catch (error) {
      if ((error as Error).message === HEAD_MOVED) return false;
      throw error;
    }
  }

  #insert({ id, updatedAt, summary, workspace, tally, after, entries }: Append): void {
    const file = this.#file;
    let previous = after.hash;
    if (after.seq === 0) file.run("INSERT OR IGNORE INTO sessions VALUES ($1, 0, $2, 0, '')", [id, previous]);
    for (const { seq, hash, body, receipt = null } of entries) {
      const link = [id, seq, hash, body, receipt, previous, updatedAt, summary];
      file.run('INSERT INTO links VALUES ($1, $2, $3, $4, $5, $6, $7, $8)', link);
      previous = hash;
    }
    if (tally) file.run('INSERT OR REPLACE INTO tallies VALUES ($1, $2, $3)', [id, workspace, tally]);
  }

  protected async select<Row>(sql: string, values: Value[]) {
    return this.#file.all<Row>(sql, values);
  }

  async saveSnapshot(id: string, { seq, version, checksum, state }: StoredSnapshot) {
    const file = this.#file;
    file.transaction(() => {
      const first = seq - (seq % SNAPSHOT_SPAN);
      file.run('DELETE FROM snapshots WHERE session = $1 AND seq BETWEEN $2 AND $3', [id, first, seq]);
      file.run('INSERT INTO snapshots SELECT id, $2, $3, $4, $5 FROM sessions WHERE id = $1', [
        id,
        seq,
        version,
        checksum,
        state,
      ]);
    });
  }

  async remove({ id, head, removedAt, by }: Removal) {
    const file = this.#file;
    return file.transaction(() => {
      if (file.run('DELETE FROM sessions WHERE id = $1 AND hash = $2', [id, head.hash]) === 0) return false;
      for (const table of ['entries', 'snapshots', 'tallies'])
        file.run(`DELETE FROM ${table} WHERE session = $1`, [id]);
      file.run('INSERT INTO removals VALUES ($1, $2, $3, $4, $5)', [id, head.seq, head.hash, removedAt, by]);
      return true;
    });
  }

  conceal(text: string) {
    return text;
  }

  async close() {
    this.#file.close();
  }
}
