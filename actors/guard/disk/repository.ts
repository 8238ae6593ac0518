import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Change } from '../../../machines/guard/stakes.ts';
import { parentOf } from '../../../machines/shell/run/paths.ts';
import { readContent } from '../../workspace/capture/content.ts';
import { git } from '../../workspace/git.ts';
import { IgnoreRules } from '../../workspace/ignored.ts';
import { objectId } from '../../workspace/object-store.ts';
import { ancestors, splitFields } from '../../workspace/paths.ts';
import { entryOf, orNothing } from './entries.ts';

interface IndexEntry {
  id: string;
  size: number;
  modifiedAt: number;
}

interface Index {
  entries: Map<string, IndexEntry>;
  staged: Set<string>;
  writtenAt: number;
}

const SUBMODULE = '160000';
const MAX_HASHED_BYTES = 64 * 1024 * 1024;
const MAX_REMEMBERED = 8;

/** What git said of each repository, for as long as its index, HEAD and stashes stay as they were. */
const remembered = new Map<string, { signature: string; answers: Map<string, Promise<unknown>> }>();

/** The root of the innermost repository around a folder. */
export function repositoryRoot(folder: string): string | undefined {
  if (entryOf(`${folder}/.git`)) return folder;
  return folder.length > 1 ? repositoryRoot(parentOf(folder)) : undefined;
}

/**
 * A user's repository, for the length of one command. The work tree is compared with the index here and not by
 * `git status`, which would run the filters that the repository configures.
 */
export class Repository {
  readonly root: string;
  readonly #ignoreRules: IgnoreRules;
  readonly #gitDir: string;
  #answers?: Map<string, Promise<unknown>>;

  constructor(root: string) {
    this.root = root;
    this.#ignoreRules = new IgnoreRules(root);
    const linked = entryOf(`${root}/.git`)?.isFile() && /^gitdir: (.+)/.exec(textOf(`${root}/.git`))?.[1];
    this.#gitDir = resolve(root, linked || '.git');
  }

  /** The branch that is checked out, if there is one. */
  get branch(): string | undefined {
    return /^ref: refs\/heads\/(.+)/.exec(textOf(`${this.#gitDir}/HEAD`))?.[1];
  }

  /** A folder's path ends in a slash. */
  ignores(path: string): boolean {
    const relative = this.relative(path);
    return [...ancestors(relative).map((folder) => `${folder}/`), relative].some((each) =>
      this.#ignoreRules.ignores(each),
    );
  }

  relative(path: string): string {
    return path.slice(this.root.length + 1);
  }

  /** The absolute paths of the tracked files. */
  async tracked(): Promise<string[]> {
    return Array.from((await this.#index()).entries.keys(), (path) => `${this.root}/${path}`);
  }

  async tracksFilesIn(folder: string): Promise<boolean> {
    const { entries } = await this.#index();
    const folders = await this.remember(
      'folders',
      async () => new Set([...entries.keys()].flatMap(ancestors)),
    );
    return folders.has(this.relative(folder));
  }

  /** Tells how a file differs from what git holds: in no way, if it is clean or absent. */
  async comparer(): Promise<(path: string) => Change[]> {
    const { entries, staged, writtenAt } = await this.#index();
    return (path) => {
      const relative = this.relative(path);
      const entry = entries.get(relative);
      if (!entry) return [this.ignores(path) ? 'ignored' : 'untracked'];
      const stat = entryOf(path);
      const untouched =
        stat?.size === entry.size &&
        Math.abs(stat.mtimeMs - entry.modifiedAt) < 0.01 &&
        entry.modifiedAt < writtenAt;
      const changes: Change[] = !stat || untouched || holdsBlob(path, entry.id) ? [] : ['modified'];
      return staged.has(relative) ? [...changes, 'staged'] : changes;
    };
  }

  /** Runs plumbing that reads no file of the work tree. */
  run(...args: string[]): Promise<Buffer> {
    return git(this.root, ['-c', 'safe.directory=*', ...args]);
  }

  /** Asks once, for as long as the index, HEAD and the stashes stay as they are. */
  remember<Answer>(question: string, ask: () => Promise<Answer>): Promise<Answer> {
    this.#answers ??= this.#recall();
    const answers = this.#answers;
    const answer = (answers.get(question) as Promise<Answer> | undefined) ?? ask();
    answers.set(question, answer);
    answer.catch(() => answers.delete(question));
    return answer;
  }

  #recall(): Map<string, Promise<unknown>> {
    const common = resolve(this.#gitDir, textOf(`${this.#gitDir}/commondir`).trim());
    const shared = [`refs/heads/${this.branch}`, 'packed-refs', 'logs/refs/stash', 'reftable/tables.list'];
    const files = [
      `${this.#gitDir}/index`,
      `${this.#gitDir}/HEAD`,
      ...shared.map((name) => `${common}/${name}`),
    ];
    const signature = files
      .map(entryOf)
      .map((stat) => stat && `${stat.ino} ${stat.size} ${stat.ctimeMs}`)
      .join();
    const known = remembered.get(this.root);
    if (known?.signature === signature) return known.answers;
    if (remembered.size >= MAX_REMEMBERED) remembered.clear();
    const answers = new Map();
    remembered.set(this.root, { signature, answers });
    return answers;
  }

  #index(): Promise<Index> {
    return this.remember('index', async () => {
      const writtenAt = entryOf(`${this.#gitDir}/index`)?.mtimeMs ?? 0;
      const [listing, differing] = await Promise.all([
        this.run('ls-files', '--stage', '--debug', '-z'),
        // Before the first commit there is no HEAD, and all that is tracked is staged.
        this.run('diff-index', '--cached', '--name-only', '-z', 'HEAD', '--').then(
          splitFields,
          () => undefined,
        ),
      ]);
      const entries = parseIndex(listing);
      return { entries, staged: new Set(differing ?? entries.keys()), writtenAt };
    });
  }
}

/** Whether a file holds this blob, with either line ending. */
export function holdsBlob(path: string, id: string): boolean {
  const stat = entryOf(path);
  const content =
    stat && stat.size <= MAX_HASHED_BYTES && !stat.isDirectory() && readContent(path, stat.mode);
  if (!Buffer.isBuffer(content)) return false;
  if (objectId('blob', content) === id) return true;
  return (
    content.includes('\r\n') &&
    objectId('blob', Buffer.from(content.toString('latin1').replaceAll('\r\n', '\n'), 'latin1')) === id
  );
}

/** Each entry ends in a NUL, and its times follow, at the start of the next field. */
function parseIndex(listing: Buffer): Map<string, IndexEntry> {
  const fields = splitFields(Buffer.concat([listing, Buffer.of(0)]));
  const entries = new Map<string, IndexEntry>();
  for (const [index, field] of fields.entries()) {
    const [, mode, id, path] = /^(\d{6}) (\w+) \d\t([\s\S]+)/m.exec(field) ?? [];
    if (!id || !path || mode === SUBMODULE) continue;
    const [, seconds, nanoseconds, size] =
      /mtime: (\d+):(\d+)[\s\S]*?size: (\d+)/.exec(fields[index + 1] ?? '') ?? [];
    entries.set(path, {
      id,
      size: Number(size),
      modifiedAt: Number(seconds) * 1000 + Number(nanoseconds) / 1e6,
    });
  }
  return entries;
}

function textOf(path: string): string {
  // Reading a named pipe would never return.
  return (entryOf(path)?.isFile() && orNothing(() => readFileSync(path, 'utf8'))) || '';
}
