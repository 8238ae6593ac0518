import { type Dirent, lstatSync, readdirSync, realpathSync, type Stats, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { baseName, MAX_PATH, parentOf, withoutSlash } from '../../../machines/shell/run/paths.ts';
import { decodePath, onDisk } from '../../workspace/paths.ts';

/** The most files and folders that are looked at for one command. */
const MAX_ENTRIES = 200_000;
const MAX_ANCHORS = 1000;

/** Lists folders for one command, up to a limit. */
export class Lister {
  #seen = 0;

  /** What a folder holds. One that is absent or unreadable holds nothing that a command could reach. */
  list(folder: string): { name: string; path: string; isFolder: boolean; isLink: boolean }[] {
    const entries =
      orNothing(() => readdirSync(onDisk(folder), { withFileTypes: true, encoding: 'buffer' })) ?? [];
    this.#seen += entries.length + 1;
    if (this.#seen > MAX_ENTRIES) throw new Error(`it reaches more than ${MAX_ENTRIES} files`);
    return (entries as unknown as Dirent[]).map((entry) => {
      const name = decodePath(entry.name as unknown as Buffer);
      return {
        name,
        path: `${folder === '/' ? '' : folder}/${name}`,
        isFolder: entry.isDirectory(),
        isLink: entry.isSymbolicLink(),
      };
    });
  }
}

/** What is at a path, following no final link. */
export function entryOf(path: string): Stats | undefined {
  return orNothing(() => lstatSync(onDisk(path), { throwIfNoEntry: false }));
}

export function isFolder(path: string): boolean {
  return orNothing(() => statSync(onDisk(path), { throwIfNoEntry: false }))?.isDirectory() ?? false;
}

/** Resolves every link in an absolute path, whose last parts need not exist. */
export function realPath(path: string): string {
  const bare = withoutSlash(path);
  const real = entryOf(bare) && orNothing(() => realpathSync.native(bare));
  return real || locate(bare);
}

const anchors = new Map<string, string>();

/** As {@link realPath}, looked up once: for the home, temp and state folders, which stay where they are. */
export function realAnchor(path: string): string {
  if (anchors.size > MAX_ANCHORS) anchors.clear();
  const real = anchors.get(path) ?? realPath(resolve(path));
  anchors.set(path, real);
  return real;
}

/** As {@link realPath}, but a final link stays the link, unless a slash follows it. */
export function locate(path: string): string {
  if (path.length <= 1 || path.length > MAX_PATH) return path;
  if (path.endsWith('/')) return realPath(path);
  const parent = realPath(parentOf(path));
  return `${parent === '/' ? '' : parent}/${baseName(path)}`;
}

/** The result of a read, or nothing if the disk refuses it. */
export function orNothing<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
