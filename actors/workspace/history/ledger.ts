import { createHash } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { CheckpointReason } from '../../../machines/workspace/events.ts';
import type { Entry } from '../changes.ts';
import type { ObjectStore } from '../object-store.ts';

export const LEDGERS = 'ledgers';

/** The files on one side of a call: all of them, or only those that an edit names. Null marks an absence. */
export type Sighting = { tree: string } | { files: [path: string, entry: Entry | null][] };

export type LedgerRecord = { at: number } & (
  | ({ type: 'before'; call: string; command?: string } & Sighting)
  | ({
      type: 'after';
      call: string /** File names in the scripts that it ran. */;
      named: string[];
    } & Sighting)
  | { type: 'checkpoint'; tree: string; reason: CheckpointReason; label: string; session: string }
);

/**
 * What one session and its subagents have put in a store, in order. It lives beside the objects and not in
 * the journal, because it is of no use without them, and tells pruning which of them to keep.
 */
export class Ledger {
  readonly #file: string;

  constructor(store: ObjectStore, sessionId: string) {
    this.#file = store.file(
      `${LEDGERS}/${createHash('sha256').update(sessionId).digest('hex').slice(0, 24)}`,
    );
  }

  get exists(): boolean {
    return existsSync(this.#file);
  }

  append(record: LedgerRecord): void {
    if (!this.exists) mkdirSync(dirname(this.#file), { recursive: true, mode: 0o700 });
    // The line break comes first, so that a line torn by a kill cannot swallow the next one.
    appendFileSync(this.#file, `\n${JSON.stringify(record)}`, { mode: 0o600 });
  }

  read(): LedgerRecord[] {
    return readLedger(this.#file);
  }
}

/** A ledger's records. A torn one is dropped, which at worst makes the agent's change count as the user's. */
export function readLedger(file: string): LedgerRecord[] {
  const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(1) : [];
  return lines.flatMap((line) => {
    try {
      return [JSON.parse(line)];
    } catch {
      return [];
    }
  });
}
