import { closeSync, existsSync, mkdirSync, openSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import Database from 'libsql';
import { pendingMigrations } from './migrations.ts';
import type { Value } from './sql-store.ts';
import { trimLog } from './write-ahead-log.ts';

const LOCK_WAIT_MS = 2000;

/** A SQLite file that only its owner can read, and many processes may share. The first write creates it. */
export class SqliteFile {
  readonly #path: string;
  readonly #migrations: string[];
  readonly #statements = new Map<string, Database.Statement>();
  #database?: Database.Database;
  #inode?: number;

  constructor(path: string, migrations: string[]) {
    this.#path = path;
    this.#migrations = migrations;
  }

  get exists(): boolean {
    return this.#database !== undefined || existsSync(this.#path);
  }

  /** Runs a statement with parameters `$1`, `$2`…, and gives the number of rows that it changed. */
  run(sql: string, values: Value[] = []): number {
    return this.#statement(sql).run(values).changes;
  }

  /** Reading creates nothing: with no file yet, there are no rows. */
  all<Row>(sql: string, values: Value[] = []): Row[] {
    return this.exists ? (this.#statement(sql).all(values) as Row[]) : [];
  }

  transaction<Result>(work: () => Result): Result {
    // SQLite would go on writing to a file that has been deleted, and so lose every later session of this process.
    if (this.#database && this.#inode !== statSync(this.#path, { throwIfNoEntry: false })?.ino) this.close();
    return inTransaction(this.#open(), work);
  }

  close(): void {
    this.#statements.clear();
    if (this.#database) trimLog(this.#database, this.#path);
    this.#database?.close();
    this.#database = undefined;
  }

  #statement(sql: string): Database.Statement {
    let statement = this.#statements.get(sql);
    if (!statement) {
      statement = this.#open().prepare(sql.replace(/\$(?=\d)/g, '?'));
      this.#statements.set(sql, statement);
    }
    return statement;
  }

  #open(): Database.Database {
    if (this.#database) return this.#database;
    mkdirSync(dirname(this.#path), { recursive: true, mode: 0o700 });
    // SQLite gives its side files the mode of this one. Closing a file drops this process's locks on it, so only a new one is touched.
    if (!existsSync(this.#path)) closeSync(openSync(this.#path, 'a', 0o600));
    const database = new Database(this.#path, { timeout: LOCK_WAIT_MS });
    try {
      migrate(database, this.#migrations);
      // In WAL mode a commit then survives any end of the process, with no wait for the disk.
      database.exec('PRAGMA synchronous = NORMAL');
    } catch (error) {
      database.close();
      throw new Error(`Cannot open ${this.#path}: ${(error as Error).message}`, { cause: error });
    }
    this.#database = database;
    this.#inode = statSync(this.#path).ino;
    return database;
  }
}

function migrate(database: Database.Database, migrations: string[]): void {
  const pending = () => {
    const [[version]] = database.prepare('PRAGMA user_version').raw().all() as [[number]];
    return pendingMigrations(migrations, version);
  };
  if (pending().length === 0) return;
  enterWalMode(database);
  // Another process may have migrated while this one waited for the lock.
  inTransaction(database, () =>
    database.exec([...pending(), `PRAGMA user_version = ${migrations.length}`].join(';')),
  );
}

/** When processes race to change the mode, SQLite fails the losers at once instead of letting them wait. */
function enterWalMode(database: Database.Database): void {
  const deadline = performance.now() + LOCK_WAIT_MS;
  for (;;) {
    try {
      database.exec('PRAGMA journal_mode = WAL');
      return;
    } catch (error) {
      if ((error as { code?: string }).code !== 'SQLITE_BUSY' || performance.now() > deadline) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    }
  }
}

/** The driver's own helper hides the cause when SQLite has rolled back already, as it does on a full disk. */
function inTransaction<Result>(database: Database.Database, work: () => Result): Result {
  database.exec('BEGIN IMMEDIATE');
  try {
    const result = work();
    database.exec('COMMIT');
    return result;
  } catch (error) {
    if (database.inTransaction) database.exec('ROLLBACK');
    throw error;
  }
}
