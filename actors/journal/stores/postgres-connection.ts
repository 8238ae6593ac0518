import { hash } from 'node:crypto';
import type { ClientBase, Pool, QueryConfig } from 'pg';
import { DATABASE_URL_FORM, isDatabaseUrl } from '../../../machines/settings/database-url.ts';
import { maskSecrets } from '../../../machines/text/secrets.ts';
import { pendingMigrations } from './migrations.ts';

/** How long a connection, and then a query, may take. A query gets a millisecond more for each row. */
const PATIENCE_MS = 2000;
const LONGEST_QUERY_MS = 120_000;
const CONNECTIONS = 4;
const MASK = '[masked]';
const UNDEFINED_TABLE = '42P01';
/** What a connection says that the server closed while it sat in the pool. */
const DROPPED = /^(?:57P0[12]|ECONNRESET|EPIPE|Connection terminated unexpectedly)$/;

/** The way to one PostgreSQL database. It waits a bounded time, and its errors never hold the connection string. */
export class PostgresConnection {
  readonly #url: string;
  readonly #migrations: string[];
  /** Each statement is prepared once a connection, under a name. */
  readonly #names = new Map<string, string>();
  #pool?: Promise<Pool>;

  constructor(url: string, migrations: string[]) {
    this.#url = url;
    this.#migrations = migrations;
  }

  /** Runs one statement, which must be safe to run twice: it is sent again if its connection drops. */
  async query<Row>(text: string, values: unknown[], rows = 0): Promise<Row[]> {
    const name = this.#names.get(text) ?? `steersman-${hash('sha1', text)}`;
    this.#names.set(text, name);
    const query = { name, text, values, query_timeout: Math.min(PATIENCE_MS + rows, LONGEST_QUERY_MS) };
    try {
      this.#pool ??= this.#connect();
      const pool = await this.#pool;
      const result = await pool.query(query).catch((error) => {
        if (DROPPED.test(error.code ?? error.message)) return pool.query(query);
        throw error;
      });
      return result.rows;
    } catch (error) {
      // No cause is attached: the driver's errors carry parts of the URL.
      const failure = error as NodeJS.ErrnoException;
      const message = `Cannot use the PostgreSQL database: ${this.#describe(failure)}`;
      throw Object.assign(new Error(message), { code: failure.code });
    }
  }

  /** Also as the usual masking leaves it, with the password gone and the rest still there. */
  conceal(text: string): string {
    if (!text.includes('://')) return text;
    return text.replaceAll(this.#url, MASK).replaceAll(maskSecrets(this.#url), MASK);
  }

  async close(): Promise<void> {
    const pool = this.#pool;
    this.#pool = undefined;
    await pool?.then((opened) => opened.end()).catch(() => {});
  }

  async #connect(): Promise<Pool> {
    if (!isDatabaseUrl(this.#url)) throw new Error(`$STEERSMAN_DATABASE_URL is not ${DATABASE_URL_FORM}`);
    const { default: pg } = await import('pg');
    const pool = new pg.Pool({
      connectionString: this.#url,
      fallback_application_name: 'steersman',
      max: CONNECTIONS,
      connectionTimeoutMillis: PATIENCE_MS,
      query_timeout: PATIENCE_MS,
      allowExitOnIdle: true,
      types: {
        getTypeParser: (type) => (type === pg.types.builtins.INT8 ? Number : pg.types.getTypeParser(type)),
      },
      onConnect: (client) => migrate(client, this.#migrations),
    });
    // The pool has dropped the idle connection that failed. With no listener, the event would end the host.
    return pool.on('error', () => {});
  }

  #describe({ code, message, syscall }: NodeJS.ErrnoException): string {
    // A system error names the host, which in a mistyped URL can be a piece of the password.
    if (syscall || !message) return `${syscall ?? 'connect'} failed with ${code}.`;
    if (code === 'ERR_INVALID_URL' || message === 'URI malformed')
      return 'its URL is not valid. Percent-encode any / ? # or % in the password.';
    if (/timeout/.test(message)) return 'it did not answer in time.';
    const password = /:\/\/[^:@/]*:(.+)@/.exec(this.#url)?.[1];
    const text = this.conceal(message).replace(/\.?$/, '.');
    return password ? text.replaceAll(`"${password}"`, MASK) : text;
  }
}

/** Every new connection checks the format. One that is current needs no right to create anything. */
async function migrate(client: ClientBase, migrations: string[]): Promise<void> {
  const pending = async () => {
    const { rows } = await client.query('SELECT coalesce(max(version), 0) AS version FROM steersman_format');
    return pendingMigrations(migrations, rows[0].version);
  };
  const needed = await pending().catch((error) => {
    if (error.code === UNDEFINED_TABLE) return migrations;
    throw error;
  });
  if (needed.length === 0) return;
  // Another machine may migrate while this one waits for the lock. A failure closes the connection, which rolls back.
  await client.query(`BEGIN; SELECT pg_advisory_xact_lock(hashtext('steersman_format'));
    CREATE TABLE IF NOT EXISTS steersman_format (version integer PRIMARY KEY)`);
  const record = `INSERT INTO steersman_format VALUES (${migrations.length}) ON CONFLICT DO NOTHING`;
  const text = [...(await pending()), record, 'COMMIT'].join(';');
  await client.query({ text, query_timeout: LONGEST_QUERY_MS } as QueryConfig);
}
