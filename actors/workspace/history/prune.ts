import { readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { StatCache } from '../capture/stat-cache.ts';
import { gitInBackground } from '../git.ts';
import type { ObjectStore } from '../object-store.ts';
import { isOutside } from './history.ts';
import { LEDGERS, type LedgerRecord, readLedger } from './ledger.ts';

const DAY_MS = 24 * 60 * 60 * 1000;

/** `docs/checkpoints.md` lists the same figures. */
const RETENTION = {
  /** Since a session last changed a file. */
  idleMs: 14 * DAY_MS,
  /** For each workspace. A session that was active within a day is kept regardless. */
  sessions: 50,
  /** Objects this recent are spared, since a capture that is under way may need them. */
  grace: '2.days.ago',
};

/** Prunes at most once a day for each workspace. */
export async function pruneIfDue(store: ObjectStore): Promise<void> {
  const marker = store.file('pruned');
  const last = modifiedAt(marker);
  if (Math.abs(Date.now() - last) < DAY_MS) return;
  writeFileSync(marker, '', { mode: 0o600 });
  removeAbandonedStores(store);
  if (last > 0) await prune(store);
}

/** Drops the checkpoints of old sessions, and has git delete what only they held. */
async function prune(store: ObjectStore): Promise<void> {
  const kept = new Set<string>();
  for (const [rank, { path, age }] of newestFirst(store.file(LEDGERS)).entries()) {
    if (age > RETENTION.idleMs || (rank >= RETENTION.sessions && age > DAY_MS)) rmSync(path, { force: true });
    else for (const object of readLedger(path).flatMap(objectsOf)) kept.add(object);
  }
  const cached = new StatCache(store).load().get('');
  if (cached) kept.add(`040000 tree ${cached.tree}`);
  for (const { path, age } of newestFirst(store.folder)) {
    if (age > DAY_MS && /\.tmp$|merge-\w+$/.test(path)) rmSync(path, { recursive: true, force: true });
  }
  const listing = [...kept].map((object, index) => `${object}\t${index}\n`).join('');
  const tree = (await store.git(['mktree'], listing)).toString().trim();
  // Not update-ref: its lock file would outlive a kill, and stop all later pruning.
  writeFileSync(store.file('refs/tags/kept'), `${tree}\n`, { mode: 0o600 });
  await gitInBackground(store.folder, ['-c', 'gc.packRefs=false', 'gc', `--prune=${RETENTION.grace}`]);
}

function objectsOf(record: LedgerRecord): string[] {
  if ('tree' in record) return [`040000 tree ${record.tree}`];
  return record.files.flatMap(([path, entry]) =>
    (entry?.kind === 'file' || entry?.kind === 'link') && !isOutside(path) ? [`100644 blob ${entry.id}`] : [],
  );
}

/** No session will come to prune the store of a workspace that is no longer used. */
function removeAbandonedStores(current: ObjectStore): void {
  for (const { path, age } of newestFirst(dirname(current.folder))) {
    const idleMs = Math.min(age, newestFirst(join(path, LEDGERS))[0]?.age ?? age);
    if (idleMs > RETENTION.idleMs) rmSync(path, { recursive: true, force: true });
  }
}

function newestFirst(folder: string): { path: string; age: number }[] {
  const names = statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [];
  return names
    .map((name) => ({ path: join(folder, name), age: Date.now() - modifiedAt(join(folder, name)) }))
    .sort((a, b) => a.age - b.age);
}

function modifiedAt(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}
