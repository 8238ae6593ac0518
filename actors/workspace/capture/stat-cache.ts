import { randomUUID } from 'node:crypto';
import { readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';
import type { ObjectStore } from '../object-store.ts';

/** The numbers kept for each entry of a folder, as offsets into its row. */
export const MODE = 0;
export const SIZE = 1;
export const CHANGED = 2;
export const MODIFIED = 3;
export const INODE = 4;
export const ROW = 5;

/** A folder as it was last captured. It is a few flat values, so that a large cache loads quickly. */
export interface CachedFolder {
  /** The folder's own change time. While that and its inode stand, so do its names. */
  changed: number;
  inode: number;
  /** Joined by slashes. */
  names: string;
  stats: Float64Array;
  /** The raw object id of each entry, in order. */
  ids: Buffer;
  /** What the stats do not show: the subfolders' trees and what was skipped. */
  layout: string;
  tree: string;
}

/** Folders by root-relative path. Every object that it names is in the store. */
export type CachedFolders = Map<string, CachedFolder>;

const SAVE_PAUSE_MS = 5000;
/** Pruning keeps only the objects of the saved cache for good, so what is not saved lapses well before it could strike. */
const UNSAVED_MS = 60 * 60 * 1000;

/** Spares a capture from reading files that have not changed. Losing it costs only time. */
export class StatCache {
  readonly #file: string;
  #loaded?: { version: string; folders: CachedFolders; until?: number };
  #savedAt = -Infinity;

  constructor(store: ObjectStore) {
    this.#file = store.file('stat-cache');
  }

  /** The newest cache that any process saved. */
  load(): CachedFolders {
    try {
      const version = versionOf(this.#file);
      if (this.#loaded?.version !== version || Date.now() > (this.#loaded.until ?? Infinity)) {
        this.#loaded = { version, folders: new Map(deserialize(readFileSync(this.#file))) };
      }
      return this.#loaded.folders;
    } catch {
      return new Map();
    }
  }

  /** Keeps a capture's folders for this process's next one, and now and then for other processes too. */
  update(folders: CachedFolders, isWorthSaving: boolean): void {
    if (isWorthSaving && performance.now() - this.#savedAt > SAVE_PAUSE_MS) this.save(folders);
    else if (this.#loaded) this.#loaded = { until: Date.now() + UNSAVED_MS, ...this.#loaded, folders };
  }

  /** Replaces the cache in one step, so that processes need no lock and may be killed. */
  save(folders: CachedFolders): void {
    const draft = `${this.#file}.${randomUUID()}.tmp`;
    writeFileSync(draft, serialize(folders), { mode: 0o600 });
    const version = versionOf(draft);
    renameSync(draft, this.#file);
    this.#loaded = { version, folders };
    this.#savedAt = performance.now();
  }
}

function versionOf(file: string): string {
  const { ino, mtimeMs, size } = statSync(file);
  return `${ino} ${mtimeMs} ${size}`;
}

/**
 * A change time to remember, or NaN, which equals nothing, if it is so recent that a second write could
 * get the same one. A whole number of seconds gives away a file system with a coarse clock.
 */
export function settled(changed: number, scannedAt: number): number {
  const tickMs = changed % 1000 === 0 ? 2000 : 20;
  return changed < scannedAt - tickMs ? changed : Number.NaN;
}
