import { lstatSync, readdirSync, type Stats, statSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { nestedGitFolder } from '../changes.ts';
import { IgnoreRules, REGENERATED } from '../ignored.ts';
import { childPath, decodePath, onDisk } from '../paths.ts';
import type { SkipReason } from './entry-name.ts';
import { fileCeiling, type Limits, TooLargeError } from './limits.ts';
import { type CachedFolders, CHANGED, INODE, MODE, MODIFIED, ROW, SIZE } from './stat-cache.ts';

/** One folder as it is on disk. An entry whose mode is 0 is no part of the capture. */
export interface Listing {
  path: string;
  changed: number;
  inode: number;
  names: string[];
  joinedNames: string;
  stats: Float64Array;
  /** By entry index: a subfolder, or the reason to skip the entry. */
  special: Map<number, Listing | SkipReason>;
}

export interface ScanOptions {
  root: string;
  /** The state folder, which is left out should it lie in the workspace. */
  excluded: Stats;
  cached: CachedFolders;
  limits: Limits;
}

const BREATH_MS = 25;

/** Lists a workspace without reading any file, so that one past the limits is refused quickly. */
export function scan(options: ScanOptions): Promise<Listing> {
  return new Scan(options).run();
}

class Scan {
  readonly #options: ScanOptions;
  readonly #rules: IgnoreRules;
  readonly #startedAt = performance.now();
  #breathedAt = this.#startedAt;
  #entries = 0;
  #bytes = 0;

  constructor(options: ScanOptions) {
    this.#options = options;
    this.#rules = new IgnoreRules(options.root);
  }

  async run(): Promise<Listing> {
    const { root, limits } = this.#options;
    const listing = await this.#folder('', statSync(root), 0);
    if (typeof listing === 'string') throw new Error(`The workspace ${root} cannot be read.`);
    if (this.#bytes > Math.min(limits.preferredBytes, ...limits.fileBytes)) this.#skipLargeFiles(listing);
    return listing;
  }

  async #folder(
    path: string,
    { ctimeMs: changed, ino: inode }: Stats,
    depth: number,
  ): Promise<Listing | SkipReason> {
    const { root, cached, limits } = this.#options;
    if (depth > limits.depth) return 'large';
    await this.#checkLimits();
    const prefix = path === '' ? `${root}/` : `${root}/${path}/`;
    const known = cached.get(path);
    const joinedNames = known?.changed === changed && known.inode === inode ? known.names : readNames(prefix);
    if (joinedNames === undefined) return 'unreadable';
    const names = joinedNames === '' ? [] : joinedNames.split('/');
    const stats = new Float64Array(names.length * ROW);
    const listing: Listing = { path, changed, inode, names, joinedNames, stats, special: new Map() };
    const hasOddNames = typeof onDisk(prefix + joinedNames) !== 'string';

    const inRepository = nestedGitFolder(path) !== undefined;
    const budget = inRepository ? limits.nestedRepository : limits.ignoredFolder;
    const lastEntry = this.#entries + budget.entries;
    const lastByte = this.#bytes + budget.bytes;
    let wanted = path === '';

    for (let index = 0; index < names.length; index++) {
      const name = names[index] ?? '';
      if (path === '' && name === '.git') continue;
      const stat = tryStat(hasOddNames ? onDisk(prefix + name) : prefix + name);
      if (++this.#entries % 1024 === 0) await this.#checkLimits();
      if (stat === 'unreadable') return stat;
      if (stat?.isDirectory()) await this.#subfolder(listing, index, stat, depth);
      else if (stat?.isFile() || stat?.isSymbolicLink()) this.#file(listing, index, stat);

      // Matching ignore rules costs more than listing, so only a folder that proves large is looked up.
      if (!wanted && (this.#entries > lastEntry || this.#bytes > lastByte)) {
        if (inRepository) return 'large';
        if (this.#rules.ignores(`${path}/`)) return 'ignored';
        wanted = true;
      }
    }
    return listing;
  }

  async #subfolder(parent: Listing, index: number, stat: Stats, depth: number): Promise<void> {
    const { excluded } = this.#options;
    if (stat.ino === excluded.ino && stat.dev === excluded.dev) return;
    const name = parent.names[index] ?? '';
    const path = childPath(parent.path, name);
    parent.stats[index * ROW + MODE] = stat.mode;
    parent.special.set(
      index,
      REGENERATED.has(name) ? 'generated' : await this.#folder(path, stat, depth + 1),
    );
  }

  #file({ path, names, stats, special }: Listing, index: number, stat: Stats): void {
    const row = index * ROW;
    stats[row + MODE] = stat.mode;
    stats[row + SIZE] = stat.size;
    stats[row + CHANGED] = stat.ctimeMs;
    stats[row + MODIFIED] = stat.mtimeMs;
    stats[row + INODE] = stat.ino;
    const isLarge = stat.size > this.#options.limits.ignoredFileBytes;
    if (isLarge && this.#rules.ignores(childPath(path, names[index] ?? ''))) special.set(index, 'large');
    else this.#bytes += stat.size;
  }

  #skipLargeFiles(top: Listing): void {
    const { root, limits } = this.#options;
    const listings = [top];
    const sizes: number[] = [];
    for (const { names, stats, special } of listings) {
      for (const each of special.values()) if (typeof each !== 'string') listings.push(each);
      for (let index = 0; index < names.length; index++) {
        if (!special.has(index)) sizes.push(stats[index * ROW + SIZE] ?? 0);
      }
    }
    const ceiling = fileCeiling(root, sizes, limits);
    for (const { names, stats, special } of listings) {
      for (let index = 0; index < names.length; index++) {
        if ((stats[index * ROW + SIZE] ?? 0) > ceiling) special.set(index, 'large');
      }
    }
  }

  /** Also lets the host's other work run: the calls that list a workspace are synchronous, for speed. */
  async #checkLimits(): Promise<void> {
    const { root, limits } = this.#options;
    const now = performance.now();
    if (this.#entries > limits.entries) {
      throw new TooLargeError(root, `it holds more than ${limits.entries} files and folders`);
    }
    if (now - this.#startedAt > limits.scanMs) {
      throw new TooLargeError(root, `listing it takes more than ${limits.scanMs / 1000} s`);
    }
    if (now - this.#breathedAt > BREATH_MS) {
      await setImmediate();
      this.#breathedAt = performance.now();
    }
  }
}

function readNames(folder: string): string | undefined {
  try {
    const names = readdirSync(onDisk(folder)).join('/');
    return names.includes('\ufffd') ? readdirSync(onDisk(folder), 'buffer').map(decodePath).join('/') : names;
  } catch {
    return undefined;
  }
}

const MAY_BE_GONE = { throwIfNoEntry: false };

function tryStat(path: string | Buffer): Stats | undefined | 'unreadable' {
  try {
    return lstatSync(path, MAY_BE_GONE);
  } catch {
    return 'unreadable';
  }
}
