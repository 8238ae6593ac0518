import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import type Database from 'libsql';

const MAX_LOG_BYTES = 400_000;

/** Empties a long write-ahead log before closing. A process that opens the journal alone, as a hook does, reads it whole. */
export function trimLog(database: Database.Database, file: string): void {
  try {
    if (statSync(`${file}-wal`).size > MAX_LOG_BYTES)
      database.exec('PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)');
  } catch {
    // The next process to close it tries again.
  }
}

/** What to open. On a read-only disk SQLite cannot start a log, and reads a file that has none only as immutable. */
export function addressOf(file: string): string {
  try {
    accessSync(file, constants.W_OK);
    return file;
  } catch (error) {
    const isFrozen = (error as NodeJS.ErrnoException).code === 'EROFS' && !existsSync(`${file}-wal`);
    return isFrozen ? `file:${pathToFileURL(file).pathname}?immutable=1` : file;
  }
}
