import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { decodeEntryName, type SkipReason } from './capture/entry-name.ts';
import { git } from './git.ts';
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

/** Git knows this tree without storing it. */
export const EMPTY_TREE = '4b825dc642cb6eb9a060e54bf8d69288fbee4904';

/** Fewer objects than this are stored loose, as git does with a fetch. */
const UNPACK_LIMIT = 100;

/** A bare git repository in the state folder. It has no index and no work tree, so it takes no lock. */
export class ObjectStore {
  readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
  }

  /** Creates the repository if need be: aside first, so that nobody meets half of one. */
  async create(): Promise<void> {
    if (existsSync(this.folder)) return;
    mkdirSync(dirname(this.folder), { recursive: true, mode: 0o700 });
    const draft = mkdtempSync(`${this.folder}.`);
    try {
      await git(draft, ['init', '--bare', '--template=', '--object-format=sha1', '--shared=0600', '.']);
      renameSync(draft, this.folder);
    } catch (error) {
      rmSync(draft, { recursive: true, force: true });
      if (!existsSync(this.folder)) throw error;
    }
  }

  /** The path of a file that is kept, and deleted, with the repository. */
  file(name: string): string {
    return join(this.folder, name);
  }

  /** Runs git on this repository. */
  async git(args: string[], input?: Buffer | string): Promise<Buffer> {
    if (!existsSync(this.folder)) throw new Error(`The checkpoints in ${this.folder} are gone.`);
    return git(this.folder, ['--git-dir=.', ...args], input);
  }

  async addPack(pack: Buffer, objects: number): Promise<void> {
    await this.git(objects < UNPACK_LIMIT ? ['unpack-objects', '-q'] : ['index-pack', '--stdin'], pack);
  }

  /** Every path that differs between two trees, sorted. A folder counts only if it differs in itself. */
  async changes(from: string, to: string): Promise<Change[]> {
    if (from === to) return [];
    const fields = splitFields(await this.git(['diff-tree', '-r', '-t', '-z', '--end-of-options', from, to]));
    const byPath = new Map<string, Change>();
    for (let index = 0; index < fields.length; index += 2) {
      const [oldMode, newMode, oldId, newId] = (fields[index] ?? '').slice(1).split(' ');
      const names = (fields[index + 1] ?? '').split('/').map(decodeEntryName);
      const path = names.map(({ name }) => name).join('/');
      // A change of permissions renames the entry, so one path can come as a deletion and an addition.
      const known = byPath.get(path);
      byPath.set(path, {
        path,
        before: known?.before ?? entryOf(oldMode, oldId, names.at(-1)),
        after: known?.after ?? entryOf(newMode, newId, names.at(-1)),
      });
    }
    return [...byPath.values()]
      .filter(({ before, after }) => !sameEntry(before, after))
      .sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  /** The contents of blobs, by id. */
  async read(ids: string[]): Promise<Map<string, Buffer>> {
    const contents = new Map<string, Buffer>();
    if (ids.length === 0) return contents;
    const output = await this.git(['cat-file', '--batch'], `${[...new Set(ids)].join('\n')}\n`);
    for (let offset = 0; offset < output.length; ) {
      const start = output.indexOf('\n', offset) + 1;
      const [id = '', , size] = output.toString('latin1', offset, start - 1).split(' ');
      if (size === undefined) throw new Error(`Object ${id} is missing from ${this.folder}.`);
      contents.set(id, output.subarray(start, start + Number(size)));
      offset = start + Number(size) + 1;
    }
    return contents;
  }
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
