import { createHash } from 'node:crypto';
import { readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { LIMITS, type Limits, TooLargeError } from './capture/limits.ts';
import { ObjectWriter } from './capture/object-writer.ts';
import { scan } from './capture/scan.ts';
import { type CachedFolders, StatCache } from './capture/stat-cache.ts';
import { writeTree } from './capture/trees.ts';
import { isFileChange } from './changes.ts';
import { git } from './git.ts';
import { IgnoreRules, looksBuilt } from './ignored.ts';
import { ObjectStore } from './object-store.ts';
import { splitFields } from './paths.ts';

/** Roughly what it costs to save the stat cache. */
const SAVE_MS = { fixed: 1, perFolder: 0.01 };

/**
 * The one answer to "have the files changed since?": capture twice and compare.
 * Any number of processes may capture one workspace at once, and any may be killed midway.
 *
 * @example
 * const before = await workspace.capture();
 * await runGate();
 * const touched = await workspace.changedPaths(before, await workspace.capture());
 */
export class Workspace {
  readonly root: string;
  readonly store: ObjectStore;
  readonly #cache: StatCache;
  readonly #stateDir: string;
  readonly #limits: Limits;

  constructor(root: string, stateDir: string, limits: Limits = LIMITS) {
    this.root = resolve(root);
    this.#stateDir = resolve(stateDir);
    this.#limits = limits;
    const key = createHash('sha256').update(this.root).digest('hex').slice(0, 24);
    this.store = new ObjectStore(join(this.#stateDir, 'checkpoints', `${key}.git`));
    this.#cache = new StatCache(this.store);
  }

  /**
   * Stores the files as they are now, in git objects under the state folder, and returns the tree's id.
   * It starts no process unless many files are new. It rejects, saying why, when git is missing, the
   * folder is gone or the workspace is past the limits.
   */
  async capture(): Promise<string> {
    const { root, store } = this;
    if (!statSync(root, { throwIfNoEntry: false })?.isDirectory()) {
      throw new Error(`The workspace ${root} does not exist, or is not a folder.`);
    }
    await store.create();
    const scannedAt = Date.now();
    const cached = this.#cache.load();
    const listing = await this.#scan(cached);
    const next: CachedFolders = new Map();
    const writer = new ObjectWriter(store);
    const readingFrom = performance.now();
    const tree = await writeTree(listing, { root, scannedAt, cached, next, writer });
    await writer.flush();
    // Reading a few changed files again next time is quicker than saving the whole cache now.
    const wasSlow = performance.now() - readingFrom > SAVE_MS.fixed + next.size * SAVE_MS.perFolder;
    if (writer.hasMany) this.#cache.save(next);
    // A process that has just started is slow even when it has read nothing.
    else if ([...next].some(([path, folder]) => cached.get(path) !== folder))
      this.#cache.update(next, wasSlow);
    return tree;
  }

  /**
   * Root-relative paths of the files that differ between two captures, leaving out ignored files and build
   * output unless the user's repository tracks them. Starts no process when the ids are equal.
   */
  async changedPaths(from: string, to: string): Promise<string[]> {
    const paths = (await this.store.changes(from, to)).filter(isFileChange).map(({ path }) => path);
    const rules = new IgnoreRules(this.root);
    const incidental = new Set(paths.filter((path) => looksBuilt(path) || rules.ignores(path)));
    if (incidental.size > 0) for (const path of await this.#trackedPaths()) incidental.delete(path);
    return paths.filter((path) => !incidental.has(path));
  }

  async #scan(cached: CachedFolders) {
    const limits = this.#limits;
    const refusal = this.store.file('too-large');
    const refusedAt = statSync(refusal, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Math.abs(Date.now() - refusedAt) < limits.retryMs) throw new Error(readFileSync(refusal, 'utf8'));
    const isRoot = realpathSync(this.#stateDir) === realpathSync(this.root);
    const excluded = statSync(isRoot ? join(this.#stateDir, 'checkpoints') : this.#stateDir);
    try {
      return await scan({ root: this.root, excluded, cached, limits });
    } catch (error) {
      if (error instanceof TooLargeError) writeFileSync(refusal, error.message, { mode: 0o600 });
      throw error;
    }
  }

  /** Nothing is tracked in a folder that has no repository. */
  #trackedPaths(): Promise<string[]> {
    return git(this.root, ['ls-files', '-z']).then(splitFields, () => []);
  }
}
