import type { Change, Safekeeping, Selection } from '../../machines/guard/stakes.ts';
import { globMatcher } from '../../machines/shell/run/glob.ts';
import { isInside, isLiteral, withoutSlash } from '../../machines/shell/run/paths.ts';
import type { ChangedFile } from './disk/disk.ts';
import { locate, realPath } from './disk/entries.ts';
import { pathspecMatcher } from './disk/pathspecs.ts';
import { repositoryRoot } from './disk/repository.ts';

interface Copy {
  from: string;
  to: string;
  /** The original has gone, so this is the only one. */
  isLast: boolean;
}

/** What the earlier parts of a command have put out of harm's way. */
export class Keeping {
  /** Selections that the command has stashed, the newest last. */
  readonly stashed: Selection[] = [];
  /** Whether the command has applied a stash that it did not drop. */
  applied = false;
  /** Whether it has brought an older stash into the work tree. */
  popped = false;
  readonly #committed: Selection[] = [];
  readonly #created: string[] = [];
  readonly #derived = new Map<string, string[]>();
  #added: Selection[] = [];
  #copies: Copy[] = [];

  note(step: Safekeeping): void {
    switch (step.kind) {
      case 'added':
        this.#added.push(step.selection);
        break;
      case 'committed':
        this.#committed.push(step.selection, ...this.#added);
        this.#added = [];
        break;
      case 'stashed':
        // Files that were just added are tracked by now, so the stash takes them too.
        this.stashed.push(
          this.#added.some(isWhole)
            ? { ...step.selection, changes: [...step.selection.changes, 'untracked'] }
            : step.selection,
        );
        break;
      case 'unstashed':
        this.applied = !step.dropped;
        if (step.dropped && !this.stashed.pop()) this.popped = true;
        break;
      case 'archived':
        for (const source of step.sources) this.copied(source, step.archive, false);
        break;
      case 'created':
        this.#created.push(withoutSlash(step.path));
        break;
      case 'derived':
        this.#derived.set(step.path, step.from);
    }
  }

  copied(from: string, to: string, isLast: boolean): void {
    if (isLiteral(from) && isLiteral(to) && !isInside(to, withoutSlash(from)))
      this.#copies.push({ from: locate(from), to: locate(to), isLast });
  }

  /** Whether a file has a copy. The caller is about to let the original go. */
  keeps({ path, changes }: ChangedFile): boolean {
    const copy = this.#copies.find(({ from }) => isInside(path, from));
    if (copy) copy.isLast = true;
    const inGit = (change: Change) =>
      [...this.#committed, ...this.stashed].some((selection) => covers(selection, path, change));
    return copy !== undefined || changes.every(inGit);
  }

  /** Forgets the copies that go with a path or a pattern, and gives the originals of which they were the last. */
  destroy(word: string): string[] {
    if (this.#copies.length === 0 || word[0] !== '/') return [];
    const path = locate(word);
    const matches = globMatcher(path);
    const hit = this.#copies.filter(({ to }) => isInside(to, path) || isInside(path, to) || matches(to));
    this.#copies = this.#copies.filter((copy) => !hit.includes(copy));
    return hit
      .filter(({ isLast }) => isLast)
      .map(({ from, to }) => (isInside(path, to) ? from + path.slice(to.length) : from));
  }

  /** Whether the command makes this path, or a folder around it. */
  creates(path: string): boolean {
    return this.#derived.has(path) || this.#created.some((folder) => isInside(path, folder));
  }

  makesFolder(path: string): boolean {
    return this.#created.some((folder) => isInside(folder, withoutSlash(path)));
  }

  /** Whether the command wrote `path` from `original`, as in `sort a > b && mv b a`, which is an edit. */
  derives(path: string, original: string): boolean {
    return (
      (this.#derived.get(path)?.includes(original) ?? false) ||
      this.#copies.some(({ from, to }) => from === original && to === path)
    );
  }
}

function isWhole({ cwd, pathspecs, changes }: Selection): boolean {
  return (
    changes.includes('untracked') &&
    pathspecs.every((pathspec) => withoutSlash(pathspec) === repositoryRoot(cwd))
  );
}

function covers({ cwd, pathspecs, changes }: Selection, path: string, change: Change): boolean {
  if (!changes.includes(change) || !isLiteral(cwd)) return false;
  if (repositoryRoot(realPath(cwd)) !== repositoryRoot(path)) return false;
  return pathspecMatcher(pathspecs)(path);
}
