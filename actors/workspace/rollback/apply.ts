import { randomUUID } from 'node:crypto';
import {
  chmodSync,
  mkdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import type { Kept } from '../../../machines/workspace/events.ts';
import { statOf } from '../capture/content.ts';
import type { Change, Entry } from '../changes.ts';
import { ancestors, onDisk } from '../paths.ts';
import type { Workspace } from '../workspace.ts';

const BATCH = 500;
const OWNER_ACCESS = 0o700;

/** Writes changes, sorted by path, to the workspace. It goes on past a path that fails, and returns those. */
export async function apply({ root, store }: Workspace, changes: Change[]): Promise<Kept[]> {
  const disk = new Disk(root);
  const failed = new Map<string, string>();
  const attempt = (path: string, action: () => void) => {
    try {
      if (!failed.has(path)) action();
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      failed.set(
        path,
        code === 'ENOTEMPTY' ? 'it holds other files' : `it cannot be written: ${code ?? message}`,
      );
    }
  };

  try {
    for (const { path, before, after } of changes.toReversed()) {
      if (before && before.kind !== after?.kind) attempt(path, () => disk.remove(path, before));
    }
    for (let start = 0; start < changes.length; start += BATCH) {
      const batch = changes.slice(start, start + BATCH);
      const contents = await store.read(
        batch.flatMap(({ after }) => (after && after.kind !== 'folder' ? after.id : [])),
      );
      for (const { path, after } of batch) {
        if (after) attempt(path, () => disk.write(path, after, contents.get(after.id)));
      }
    }
  } finally {
    for (const [path, permissions] of disk.folderPermissions()) {
      attempt(path, () => chmodSync(onDisk(`${root}/${path}`), permissions));
    }
  }
  return [...failed].map(([path, reason]) => ({ path, reason }));
}

/** Changes files under a root without ever writing through a link. */
class Disk {
  readonly #root: string;
  /** Set last, since a read-only folder could not be filled. */
  readonly #permissions = new Map<string, number>();

  constructor(root: string) {
    this.#root = root;
  }

  remove(path: string, entry: Entry): void {
    const target = onDisk(this.#reach(path));
    if (entry.kind === 'folder') rmdirSync(target);
    else unlinkSync(target);
    this.#permissions.delete(path);
  }

  write(path: string, entry: Entry, content: Buffer = Buffer.alloc(0)): void {
    if (entry.kind === 'skipped') return;
    const target = this.#reach(path);
    if (entry.kind === 'folder') {
      if (!statOf(target)?.isDirectory()) mkdirSync(onDisk(target), OWNER_ACCESS);
      this.#permissions.set(path, entry.permissions);
      return;
    }
    // A new file takes the old one's place in one step, and other hard links to the old one are spared.
    const draft = onDisk(`${dirname(target)}/.steersman-${randomUUID()}`);
    try {
      if (entry.kind === 'link') symlinkSync(content, draft);
      else {
        writeFileSync(draft, content, { mode: 0o600, flag: 'wx' });
        chmodSync(draft, entry.permissions);
      }
      renameSync(draft, onDisk(target));
    } catch (error) {
      rmSync(draft, { force: true });
      throw error;
    }
  }

  /** Innermost first. */
  folderPermissions(): [string, number][] {
    return [...this.#permissions].sort(([a], [b]) => b.length - a.length);
  }

  /** Makes sure that real, writable folders lead to a path, and gives its absolute form. */
  #reach(path: string): string {
    for (const folder of ancestors(path)) {
      const absolute = `${this.#root}/${folder}`;
      const stat = statOf(absolute);
      if (!stat) mkdirSync(onDisk(absolute));
      else if (!stat.isDirectory()) throw new Error(`${folder} is not a folder`);
      else if ((stat.mode & OWNER_ACCESS) !== OWNER_ACCESS) {
        if (!this.#permissions.has(folder)) this.#permissions.set(folder, stat.mode & 0o7777);
        chmodSync(onDisk(absolute), stat.mode | OWNER_ACCESS);
      }
    }
    return `${this.#root}/${path}`;
  }
}
