import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { isInside } from '../../machines/shell/run/paths.ts';
import { JsonText } from './json-text.ts';
import type { Scope } from './setup.ts';

/** A change to one of a host's files. A file that is not there is given as empty. */
export interface Edit {
  path: string;
  what: string;
  apply(old: string): string;
}

export interface FileChange {
  path: string;
  what: string[];
  before?: string;
  /** With none, the file is removed. */
  after?: string;
}

export const readIfThere = (path: string) => (existsSync(path) ? readFileSync(path, 'utf8') : undefined);

/** Reads one of a host's files, and names it in any error. */
export function reading<Result>(path: string, read: (text: string) => Result): Result {
  try {
    return read(readIfThere(path) ?? '');
  } catch (error) {
    throw new Error(`${path}: ${(error as Error).message}`);
  }
}

/** Works out every change before any is made, so that one faulty file leaves them all as they were. */
export function planChanges(edits: Edit[], scope: Scope): FileChange[] {
  return [...new Set(edits.map(({ path }) => path))].flatMap((path) => {
    const own = edits.filter((edit) => edit.path === path);
    const before = readIfThere(path);
    const edited = reading(path, (old) => own.reduce((text, { apply }) => apply(text), old));
    const isEmpty = (text = '') => /^\s*(\{\s*\})?\s*$/.test(text);
    if (edited === before || (isEmpty(edited) && isEmpty(before))) return [];
    // A cloned repository can link these names to any of the user's files.
    if (scope.name === 'project' && !isInside(resolved(path), resolved(scope.folder)))
      throw new Error(`${path} is a link to ${resolved(path)}, which is outside the project.`);
    // A link belongs to whoever keeps the user's dotfiles, so it stays.
    const isRemoved =
      isEmpty(edited) && resolved(path) === join(resolved(dirname(path)), path.slice(dirname(path).length));
    return { path, what: own.map(({ what }) => what), before, after: isRemoved ? undefined : edited };
  });
}

export function makeChange({ path, after }: FileChange, { folder }: Scope): void {
  if (after !== undefined) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileAtomic.sync(path, after);
    return;
  }
  rmSync(path);
  for (let above = dirname(path); above !== folder && /[\\/]\./.test(above); above = dirname(above)) {
    if (realpathSync(above) !== above || readdirSync(above).length > 0) return;
    rmdirSync(above);
  }
}

const resolved = (path: string): string =>
  existsSync(path) ? realpathSync(path) : join(resolved(dirname(path)), path.slice(dirname(path).length));

/** A value from the first of these JSON files that sets it. */
export function settingIn(files: string[], path: string[]): { file: string; value: unknown } | undefined {
  return files
    .map((file) => ({ file, value: reading(file, (text) => new JsonText(text).get(path)) }))
    .find(({ value }) => value !== undefined);
}
