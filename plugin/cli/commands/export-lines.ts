import { createWriteStream } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { allChains, findSession } from '../../../actors/journal/find-session.ts';
import { describeDamage, verifyChain } from '../../../actors/journal/read.ts';
import { exportChain } from '../../../actors/journal/transfer/export.ts';
import { failCheck, report } from '../output.ts';
import { withStore } from '../state.ts';

/** Writes one session, or the whole store, as JSON Lines to a file or to standard output. */
export function exportLines(command: Command, name?: string, path = '-'): Promise<void> {
  return withStore(command, async (store) => {
    const records = name === undefined ? await allChains(store) : [await findSession(store, name)];
    if (records.length === 0) throw new Error('No session has been recorded yet.');
    const ids: string[] = [];
    async function* lines() {
      for (const record of records) {
        const damage = await verifyChain(store, record);
        if (damage) failCheck(`${describeDamage(record.id, damage)} It is left out.`);
        else {
          yield* exportChain(store, record);
          ids.push(record.id);
        }
      }
    }
    if (path === '-') return pipeline(lines, process.stdout, { end: false });

    // An earlier export under this name stays until the new one is whole.
    const file = resolve(path);
    const draft = `${file}.${process.pid}.part`;
    await mkdir(dirname(file), { recursive: true });
    try {
      await pipeline(lines, createWriteStream(draft, { mode: 0o600 }));
      if (ids.length === 0) return;
      await rename(draft, file);
    } finally {
      await rm(draft, { force: true });
    }
    report(command, { ids, file }, () => file);
  });
}
