import { statSync } from 'node:fs';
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
