import { hash } from 'node:crypto';
import { join } from 'node:path';
import { type Removal, SNAPSHOT_SPAN, type StoredSnapshot } from '../store.ts';
import { PostgresConnection } from './postgres-connection.ts';
import { type Append, SqlStore, type Value } from './sql-store.ts';

/** Bodies are text, because `jsonb` would rewrite the bytes that were hashed. */
const MIGRATIONS = [
  `CREATE TABLE steersman_sessions (
    id text PRIMARY KEY, seq bigint NOT NULL, hash text NOT NULL, updated_at double precision NOT NULL,
    summary text NOT NULL
  ) WITH (fillfactor = 70);
  CREATE TABLE steersman_entries (
    session text, seq bigint, hash text NOT NULL, body text NOT NULL, receipt text, PRIMARY KEY (session, seq)
  );
  CREATE TABLE steersman_snapshots (
    session text, seq bigint, version text NOT NULL, checksum text NOT NULL, state text NOT NULL,
    PRIMARY KEY (session, seq)
  );
  CREATE TABLE steersman_tallies (session text PRIMARY KEY, workspace text NOT NULL, tally text NOT NULL);
  CREATE TABLE steersman_removals (
    session text NOT NULL, seq bigint NOT NULL, hash text NOT NULL, removed_at double precision NOT NULL,
    removed_by text NOT NULL
  )`,
];

/** Moving the head locks the session's row, so writers take turns, and one that comes second moves nothing. */
const appending = (moveHead: string) => `
  WITH moved AS (${moveHead} RETURNING id),
  added AS (
    INSERT INTO steersman_entries
    SELECT id, entry.* FROM moved, unnest($6::bigint[], $7::text[], $8::text[], $9::text[]) AS entry
  ),
  tallied AS (
    INSERT INTO steersman_tallies SELECT id, $10::text, $11::text FROM moved WHERE $11 IS NOT NULL
    ON CONFLICT (session) DO UPDATE SET workspace = $10, tally = $11
  )
  SELECT id FROM moved`;

const START = appending('INSERT INTO steersman_sessions VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING');
const EXTEND = appending(
  'UPDATE steersman_sessions SET seq = $2, hash = $3, updated_at = $4, summary = $5 WHERE id = $1 AND hash = $12',
);

const SAVE_SNAPSHOT = `
  WITH replaced AS (DELETE FROM steersman_snapshots WHERE session = $1 AND seq >= $6 AND seq < $2)
  INSERT INTO steersman_snapshots SELECT id, $2, $3::text, $4::text, $5::text FROM steersman_sessions WHERE id = $1
  ON CONFLICT (session, seq) DO UPDATE SET version = $3, checksum = $4, state = $5`;

const REMOVE = `
  WITH removed AS (DELETE FROM steersman_sessions WHERE id = $1 AND hash = $2 RETURNING id, seq, hash),
  entries AS (DELETE FROM steersman_entries WHERE session = (SELECT id FROM removed)),
  snapshots AS (DELETE FROM steersman_snapshots WHERE session = (SELECT id FROM removed)),
  tallies AS (DELETE FROM steersman_tallies WHERE session = (SELECT id FROM removed))
  INSERT INTO steersman_removals SELECT id, seq, hash, $3::float8, $4::text FROM removed RETURNING session`;

/**
 * A fleet's store. Each write is one statement, so it takes one round trip, and a writer that dies holds no lock.
 * The driver is loaded on first use.
 */
export class PostgresStore extends SqlStore {
  readonly isRemote = true;
  readonly outboxFile: string;
  protected readonly prefix = 'steersman_';
  readonly #connection: PostgresConnection;

  constructor(url: string, stateDir: string) {
    super();
    this.outboxFile = join(stateDir, `outbox-${databaseKey(url)}.db`);
    this.#connection = new PostgresConnection(url, MIGRATIONS);
  }

  protected async write({ id, seq, hash, updatedAt, summary, workspace, tally, after, entries }: Append) {
    const columns = (['seq', 'hash', 'body', 'receipt'] as const).map((name) =>
      entries.map((entry) => entry[name]),
    );
    const values = [id, seq, hash, updatedAt, summary, ...columns, workspace, tally];
    const moved = await (after.seq === 0
      ? this.#connection.query(START, values, entries.length)
      : this.#connection.query(EXTEND, [...values, after.hash], entries.length));
    return moved.length > 0;
  }

  protected select<Row>(sql: string, values: Value[], rows?: number) {
    return this.#connection.query<Row>(sql, values, rows);
  }

  async saveSnapshot(id: string, { seq, version, checksum, state }: StoredSnapshot) {
    await this.#connection.query(SAVE_SNAPSHOT, [
      id,
      seq,
      version,
      checksum,
      state,
      seq - (seq % SNAPSHOT_SPAN),
    ]);
  }

  async remove({ id, head, removedAt, by }: Removal) {
    return (await this.#connection.query(REMOVE, [id, head.hash, removedAt, by], head.seq)).length > 0;
  }

  conceal(text: string) {
    return this.#connection.conceal(text);
  }

  close() {
    return this.#connection.close();
  }
}

/** Events wait for the database that they were meant for, also when its account, password or TLS options change. */
function databaseKey(url: string): string {
  const [place = '', query] = url.replace(/^.*?\/\/(?:[^?]*@)?/, '').split('?');
  const parameters = new URLSearchParams(query);
  return hash(
    'sha256',
    [place, ...['host', 'port', 'options'].map((name) => parameters.get(name))].join(),
  ).slice(0, 16);
}
