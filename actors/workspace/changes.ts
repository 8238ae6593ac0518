import { decodeEntryName, type SkipReason } from './capture/entry-name.ts';
import { splitFields } from './paths.ts';

/** What a capture holds at one path. */
export type Entry =
  | { kind: 'file' | 'link' | 'folder'; id: string; permissions: number }
  | { kind: 'skipped'; id: string; reason: SkipReason };

/** A path that differs between two captures. A side is absent where the path did not exist. */
export interface Change {
  path: string;
  before?: Entry;
  after?: Entry;
}

/** Parses `git diff-tree --stdin -r -t -z`, which heads the changes of each pair of trees with a line. */
export function parseChanges(output: Buffer): Change[][] {
  const pairs: Map<string, Change>[] = [];
  const fields = splitFields(Buffer.concat([output, Buffer.of(0)]));
  for (let index = 0; index < fields.length; index += 2) {
    const lines = (fields[index] ?? '').split('\n');
    const [oldMode, newMode, oldId, newId] = (lines.pop() ?? '').slice(1).split(' ');
    pairs.push(...lines.map(() => new Map()));
    const names = fields[index + 1]?.split('/').map(decodeEntryName);
    if (!names) break;
    const path = names.map(({ name }) => name).join('/');
    // A change of permissions renames the entry, so one path can come as a deletion and an addition.
    const known = pairs.at(-1)?.get(path);
    pairs.at(-1)?.set(path, {
      path,
      before: known?.before ?? entryOf(oldMode, oldId, names.at(-1)),
      after: known?.after ?? entryOf(newMode, newId, names.at(-1)),
    });
  }
  return pairs.map((changes) => [...changes.values()].filter(differs).sort(byPath));
}

export const differs = ({ before, after }: Change): boolean => !sameEntry(before, after);

/** Puts a folder before what it holds. */
export const byPath = (a: { path: string }, b: { path: string }): number => (a.path < b.path ? -1 : 1);

/** The `.git` of the nested repository in which a path lies, if it does. */
export function nestedGitFolder(path: string): string | undefined {
  return /^.*?\/\.git(?=\/|$)/s.exec(path)?.[0];
}

/** Whether a change is to a file of the project, and not to a folder or the inside of a nested `.git`. */
export function isFileChange({ path, before, after }: Change): boolean {
  return (isFile(before) || isFile(after)) && nestedGitFolder(path) === undefined;
}

function isFile(entry?: Entry): boolean {
  return entry?.kind === 'skipped'
    ? entry.reason === 'large'
    : entry !== undefined && entry.kind !== 'folder';
}

/** Whether two entries are alike in themselves: what a folder holds is not compared. */
export function sameEntry(a?: Entry, b?: Entry): boolean {
  if (!a || !b) return a === b;
  if (a.kind === 'skipped' || b.kind === 'skipped') return a.kind === b.kind && a.id === b.id;
  return a.kind === b.kind && a.permissions === b.permissions && (a.kind === 'folder' || a.id === b.id);
}

function entryOf(mode = '', id = '', note?: ReturnType<typeof decodeEntryName>): Entry | undefined {
  if (mode === '000000') return undefined;
  if (note?.skipped) return { kind: 'skipped', id, reason: note.skipped };
  const kind = mode === '040000' ? 'folder' : mode === '120000' ? 'link' : 'file';
  return { kind, id, permissions: note?.permissions ?? (mode === '100644' ? 0o644 : 0o755) };
}
