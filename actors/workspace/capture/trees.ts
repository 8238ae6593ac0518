import { constants } from 'node:fs';
import { objectId } from '../object-store.ts';
import { childPath, pathBytes } from '../paths.ts';
import { readContent, standIn } from './content.ts';
import { encodeEntryName, type SkipReason } from './entry-name.ts';
import type { ObjectWriter } from './object-writer.ts';
import type { Listing } from './scan.ts';
import {
  type CachedFolder,
  type CachedFolders,
  CHANGED,
  MODE,
  MODIFIED,
  ROW,
  SIZE,
  settled,
} from './stat-cache.ts';

const ID_BYTES = 20;
const { S_IFMT, S_IFDIR, S_IFLNK } = constants;

export interface TreeOptions {
  root: string;
  scannedAt: number;
  cached: CachedFolders;
  /** Receives the cache for the next capture. */
  next: CachedFolders;
  writer: ObjectWriter;
}

/** Turns a listing into git trees, reading only what changed since the cache. Returns the top tree's id. */
export async function writeTree(listing: Listing, options: TreeOptions): Promise<string> {
  const subtrees = new Map<number, string>();
  let layout = ' ';
  for (const [index, special] of listing.special) {
    if (typeof special !== 'string') subtrees.set(index, await writeTree(special, options));
    layout += `${index}:${subtrees.get(index) ?? special} `;
  }
  const known = options.cached.get(listing.path);
  const isUnchanged =
    known?.changed === listing.changed &&
    known.layout === layout &&
    known.names === listing.joinedNames &&
    sameNumbers(known.stats, listing.stats);
  const folder = isUnchanged ? known : await rebuild(listing, subtrees, layout, options);
  options.next.set(listing.path, folder);
  return folder.tree;
}

async function rebuild(
  listing: Listing,
  subtrees: Map<number, string>,
  layout: string,
  { root, scannedAt, cached, writer }: TreeOptions,
): Promise<CachedFolder> {
  const { names, stats } = listing;
  const known = cached.get(listing.path);
  const knownIndex = new Map(known?.names.split('/').map((name, index) => [name, index]));
  const ids = Buffer.alloc(names.length * ID_BYTES);
  const entries: TreeEntry[] = [];

  for (const [index, name] of names.entries()) {
    const row = rowOf(stats, index);
    const mode = row[MODE] ?? 0;
    if (mode === 0) continue;
    const special = listing.special.get(index);
    let skipped = typeof special === 'string' ? special : undefined;
    let id = subtrees.get(index);
    const before = knownIndex.get(name) ?? knownIndex.size;
    const knownId = known?.ids.toString('hex', before * ID_BYTES, (before + 1) * ID_BYTES);

    if (!special) {
      const wasStored = known && knownId && !known.layout.includes(` ${before}:`);
      if (wasStored && sameNumbers(rowOf(known.stats, before), row)) id = knownId;
      else {
        const content = readContent(`${root}/${childPath(listing.path, name)}`, mode);
        if (content === 'gone') {
          row[CHANGED] = Number.NaN;
          continue;
        }
        if (content === 'unreadable') skipped = content;
        else {
          id = objectId('blob', content);
          if (id !== knownId) await writer.add('blob', id, content);
        }
      }
    }
    if (id === undefined) {
      const content = standIn(row[SIZE] ?? 0, row[MODIFIED] ?? 0);
      id = objectId('blob', content);
      if (id !== knownId) await writer.add('blob', id, content);
    }
    ids.write(id, index * ID_BYTES, 'hex');
    entries.push(treeEntry(name, mode, id, skipped));
    // The cache must never offer a stand-in as a file's content.
    if (row[CHANGED]) row[CHANGED] = skipped === 'unreadable' ? Number.NaN : settled(row[CHANGED], scannedAt);
  }

  entries.sort((a, b) => Buffer.compare(a.sortKey, b.sortKey));
  const content = Buffer.concat(entries.map((entry) => entry.bytes));
  const tree = objectId('tree', content);
  if (tree !== known?.tree) await writer.add('tree', tree, content);
  return {
    changed: settled(listing.changed, scannedAt),
    inode: listing.inode,
    names: listing.joinedNames,
    stats,
    ids,
    layout,
    tree,
  };
}

interface TreeEntry {
  sortKey: Buffer;
  bytes: Buffer;
}

function treeEntry(name: string, mode: number, id: string, skipped?: SkipReason): TreeEntry {
  const [gitMode, note] = skipped ? ['100644', skipped] : gitModeOf(mode);
  const encoded = encodeEntryName(name, note);
  return {
    sortKey: pathBytes(gitMode === '40000' ? `${encoded}/` : encoded),
    bytes: Buffer.concat([pathBytes(`${gitMode} ${encoded}\0`), Buffer.from(id, 'hex')]),
  };
}

/** Git's mode for an entry, and its permissions where that mode does not imply them. */
function gitModeOf(mode: number): [string, number | undefined] {
  const permissions = mode & 0o7777;
  const unless = (implied: number) => (permissions === implied ? undefined : permissions);
  if ((mode & S_IFMT) === S_IFLNK) return ['120000', undefined];
  if ((mode & S_IFMT) === S_IFDIR) return ['40000', unless(0o755)];
  return mode & 0o100 ? ['100755', unless(0o755)] : ['100644', unless(0o644)];
}

function rowOf(stats: Float64Array, index: number): Float64Array {
  return stats.subarray(index * ROW, (index + 1) * ROW);
}

function sameNumbers(a: Float64Array, b: Float64Array): boolean {
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  return a.length === b.length;
}
