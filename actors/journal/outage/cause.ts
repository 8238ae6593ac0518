import { statfsSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Store } from '../store.ts';

/** Why a store failed. On a full disk SQLite may say no more than "disk I/O error". */
export function causeOf({ message }: Error, { isRemote, outboxFile }: Store): string {
  const folder = dirname(outboxFile);
  return !isRemote && isFull(folder) ? `the disk is full, at ${folder}` : message;
}

function isFull(folder: string): boolean {
  try {
    const { blocks, bavail } = statfsSync(folder);
    return blocks > 0 && bavail === 0;
  } catch {
    return false;
  }
}
