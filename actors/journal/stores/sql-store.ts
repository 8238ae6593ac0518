import { DamagedJournal } from '../read.ts';
import {
  type Head,
  LEDGER_PREFIX,
  type Removal,
  type SessionRecord,
  type SessionTally,
  type Store,
  type StoredEntry,
  type StoredSnapshot,
} from '../store.ts';

export type Value = string | number | null;

/** One append, as the columns of its session. */
export interface Append extends Head {
  id: string;
  updatedAt: number;
  summary: string;
  workspace: string;
  tally: string | null;
  after: Head;
  entries: StoredEntry[];
}

interface SessionRow extends Head {
  id: string;
  updated_at: number;
  summary: string;
}

/** Each database's code for a position that holds an entry already. */
const TAKEN = new Set(['SQLITE_CONSTRAINT_PRIMARYKEY', '23505']);
const EVERY_ROW = 2 ** 31 - 1;
const UNREADABLE = { host: '', workspace: '', mode: '', state: 'damaged', refusals: 0, unverified: false };

/** What both databases do in the same SQL. Each adds its own way to write all or nothing. */
export abstract class SqlStore implements Store {
  abstract readonly isRemote: boolean;
  abstract readonly outboxFile: string;
  /** What each table's name starts with. */
  protected abstract readonly prefix: string;

  /** Runs a query with parameters `$1`, `$2`… that gives at most about `rows` rows. */
  protected abstract select<Row>(sql: string, values: Value[], rows?: number): Promise<Row[]>;
  /** Stores an append if the head is still at `after`, and says whether it was. */
  protected abstract write(append: Append): Promise<boolean>;
  abstract saveSnapshot(id: string, snapshot: StoredSnapshot): Promise<void>;
  abstract remove(removal: Removal): Promise<boolean>;
  abstract conceal(text: string): string;
  abstract close(): Promise<void>;

  async append(
    { id, head, updatedAt, tally, ...summary }: SessionRecord,
    after: Head,
    entries: StoredEntry[],
  ) {
    const isWritten = await this.write({
      id,
      seq: head.seq,
      hash: head.hash,
      updatedAt,
      summary: JSON.stringify(summary),
      workspace: summary.workspace,
      tally: tally ? JSON.stringify(tally) : null,
      after,
      entries,
    }).catch((error) => {
      if (!TAKEN.has(error.code)) throw error;
      throw new DamagedJournal(
        `The journal of session ${id} is damaged: entries lie beyond its recorded head.`,
      );
    });
    if (isWritten) return true;
    // Two writers can make the same entry in the same millisecond. Only the receipt tells that from a retry.
    const [stored] = await this.select<{ receipt: string | null }>(
      `SELECT receipt FROM ${this.prefix}entries WHERE session = $1 AND seq = $2 AND hash = $3`,
      [id, head.seq, head.hash],
    );
    return stored?.receipt === (entries.at(-1)?.receipt ?? null);
  }

  async session(id: string) {
    const rows = await this.select<SessionRow>(`SELECT * FROM ${this.prefix}sessions WHERE id = $1`, [id]);
    return rows.map(toRecord)[0];
  }

  async sessions({ prefix = '', limit = EVERY_ROW } = {}) {
    const ledgers = prefix.startsWith(LEDGER_PREFIX) ? '=' : '<>';
    const sql = `SELECT * FROM ${this.prefix}sessions
      WHERE substr(id, 1, length($1)) = $1 AND substr(id, 1, ${LEDGER_PREFIX.length}) ${ledgers} '${LEDGER_PREFIX}'
      ORDER BY updated_at DESC, id LIMIT $2`;
    return (await this.select<SessionRow>(sql, [prefix, limit], limit)).map(toRecord);
  }

  entries(id: string, after: number, limit: number) {
    const sql = `SELECT seq, hash, body FROM ${this.prefix}entries
      WHERE session = $1 AND seq > $2 ORDER BY seq LIMIT $3`;
    return this.select<StoredEntry>(sql, [id, after, limit], limit);
  }

  async receipts(id: string, after: number) {
    const sql = `SELECT receipt FROM ${this.prefix}entries WHERE session = $1 AND seq > $2 AND receipt IS NOT NULL`;
    return (await this.select<{ receipt: string }>(sql, [id, after])).map(({ receipt }) => receipt);
  }

  async tallies({ workspace, limit = EVERY_ROW }: { workspace?: string; limit?: number } = {}) {
    const sql = `SELECT id, workspace, tally FROM ${this.prefix}tallies JOIN ${this.prefix}sessions ON id = session
      WHERE workspace = coalesce($1, workspace) ORDER BY updated_at DESC, id LIMIT $2`;
    const rows = await this.select<SessionTally & { tally: string }>(sql, [workspace ?? null, limit], limit);
    return rows.map((row) => ({ ...row, tally: readCache(row.tally) })).filter(({ tally }) => tally);
  }

  async snapshot(id: string, version: string, upTo: number) {
    const sql = `SELECT seq, version, checksum, state FROM ${this.prefix}snapshots
      WHERE session = $1 AND version = $2 AND seq <= $3 ORDER BY seq DESC LIMIT 1`;
    return (await this.select<StoredSnapshot>(sql, [id, version, upTo]))[0];
  }

  async removals() {
    const sql = `SELECT * FROM ${this.prefix}removals ORDER BY removed_at DESC`;
    const rows = await this.select<Head & { session: string; removed_at: number; removed_by: string }>(
      sql,
      [],
    );
    return rows.map(({ session, seq, hash, removed_at, removed_by }) => ({
      id: session,
      head: { seq, hash },
      removedAt: removed_at,
      by: removed_by,
    }));
  }
}

function toRecord({ id, seq, hash, updated_at, summary }: SessionRow): SessionRecord {
  return { ...(readCache(summary) ?? UNREADABLE), id, head: { seq, hash }, updatedAt: updated_at };
}

/** One unreadable summary or tally must not hide the other sessions. */
function readCache(json: string) {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
