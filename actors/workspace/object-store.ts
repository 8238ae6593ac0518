import { createHash, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { type Change, parseChanges } from './changes.ts';
import { gitOnStore, parseBatch } from './git.ts';

export type ObjectType = 'blob' | 'tree';

/** Git knows this tree without storing it. */
export const EMPTY_TREE = '4b825dc642cb6eb9a060e54bf8d69288fbee4904';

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
      await gitOnStore(draft, [
        'init',
        '--quiet',
        '--bare',
        '--template=',
        '--object-format=sha1',
        '--shared=0600',
      ]);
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
    return gitOnStore(this.folder, args, input);
  }

  /** Stores one object in git's loose format, which takes no process, and returns its id. */
  add(type: ObjectType, content: Buffer, id = objectId(type, content)): string {
    const path = this.file(`objects/${id.slice(0, 2)}/${id.slice(2)}`);
    if (existsSync(path)) {
      // Pruning spares recent objects.
      utimesSync(path, new Date(), new Date());
      return id;
    }
    const draft = this.file(`objects/tmp_obj_${randomUUID()}`);
    const header = Buffer.from(`${type} ${content.length}\0`);
    writeFileSync(draft, deflateSync(Buffer.concat([header, content]), { level: 1 }), { mode: 0o400 });
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    renameSync(draft, path);
    return id;
  }

  /** Every path that differs between two trees, sorted. A folder counts only if it differs in itself. */
  async changes(from: string, to: string): Promise<Change[]> {
    return from === to ? [] : ((await this.changesOfEach([[from, to]]))[0] ?? []);
  }

  /** The same for many pairs of trees, in one process. */
  async changesOfEach(pairs: [string, string][]): Promise<Change[][]> {
    if (pairs.length === 0) return [];
    const input = pairs.map((pair) => `${pair.join(' ')}\n`).join('');
    const changes = parseChanges(await this.git(['diff-tree', '--stdin', '-r', '-t', '-z'], input));
    if (changes.length < pairs.length) throw new Error(`A capture is missing from ${this.folder}.`);
    return changes;
  }

  /** The contents of blobs, by id. */
  async read(ids: string[]): Promise<Map<string, Buffer>> {
    const unique = [...new Set(ids)];
    const contents =
      unique.length === 0
        ? []
        : parseBatch(await this.git(['cat-file', '--batch'], `${unique.join('\n')}\n`));
    return new Map(
      unique.map((id, index) => {
        const content = contents[index];
        if (!content) throw new Error(`Object ${id} is missing from ${this.folder}.`);
        return [id, content];
      }),
    );
  }
}

/** The id that git gives to this content. */
export function objectId(type: ObjectType, content: Buffer): string {
  return createHash('sha1').update(`${type} ${content.length}\0`).update(content).digest('hex');
}
