import { constants, lstatSync, readFileSync, readlinkSync } from 'node:fs';
import type { Entry } from '../changes.ts';
import { EMPTY_TREE, type ObjectStore, objectId } from '../object-store.ts';
import { onDisk } from '../paths.ts';
import { LIMITS } from './limits.ts';

const { S_IFMT, S_IFLNK, O_RDONLY, O_NOFOLLOW, O_NONBLOCK } = constants;

/** Captures one absolute path, without listing the workspace. With no store, its content is only hashed. */
export function entryAt(path: string, store?: ObjectStore): Entry | undefined {
  const stat = statOf(path);
  if (!stat) return undefined;
  const permissions = stat.isSymbolicLink() ? 0o755 : stat.mode & 0o7777;
  if (stat.isDirectory()) return { kind: 'folder', id: EMPTY_TREE, permissions };
  const isLarge = stat.size > Math.max(...LIMITS.fileBytes);
  const content =
    !isLarge && (stat.isFile() || stat.isSymbolicLink()) ? readContent(path, stat.mode) : undefined;
  if (content === 'gone') return undefined;
  if (!Buffer.isBuffer(content)) {
    const id = objectId('blob', standIn(stat.size, stat.mtimeMs));
    return { kind: 'skipped', id, reason: isLarge ? 'large' : 'unreadable' };
  }
  const id = store ? store.add('blob', content) : objectId('blob', content);
  return { kind: stat.isFile() ? 'file' : 'link', id, permissions };
}

/** What is stored in place of a skipped file, so that a change to it still shows. */
export function standIn(size: number, modified: number): Buffer {
  return Buffer.from(`${size} ${modified}\n`);
}

/** A file's bytes or a link's target. It follows no link and waits on no pipe that took the file's place. */
export function readContent(path: string, mode: number): Buffer | 'gone' | 'unreadable' {
  try {
    if ((mode & S_IFMT) === S_IFLNK) return readlinkSync(onDisk(path), 'buffer');
    // Node takes numeric flags here, though its types name only the strings.
    return readFileSync(onDisk(path), { flag: (O_RDONLY | O_NOFOLLOW | O_NONBLOCK) as never });
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ENOENT' ? 'gone' : 'unreadable';
  }
}

/** What is at a path, following no final link. Nothing is at a path that is malformed or out of reach. */
export function statOf(path: string) {
  try {
    return lstatSync(onDisk(path), { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
