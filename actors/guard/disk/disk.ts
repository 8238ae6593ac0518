import { posix } from 'node:path';
import type { Change, Selection } from '../../../machines/guard/stakes.ts';
import { globMatcher } from '../../../machines/shell/run/glob.ts';
import {
  baseName,
  GLOB,
  isInside,
  isLiteral,
  parentOf,
  withoutSlash,
} from '../../../machines/shell/run/paths.ts';
import { UNKNOWN } from '../../../machines/shell/words.ts';
import type { Surroundings } from '../surroundings.ts';
import { isRegenerated, outputFolder } from './disposable.ts';
import { entryOf, isFolder, Lister, locate, realPath } from './entries.ts';
import { isPattern, pathspecMatcher } from './pathspecs.ts';
import { Repository, repositoryRoot } from './repository.ts';

/** A file, and how it differs from what git holds. */
export interface ChangedFile {
  path: string;
  changes: Change[];
}

/** The disk, as one command finds it. */
export class Disk {
  readonly surroundings: Surroundings;
  readonly lister = new Lister();
  readonly #resolved: Map<string, string>;
  readonly #repositories = new Map<string, Repository | undefined>();

  constructor(surroundings: Surroundings) {
    this.surroundings = surroundings;
    this.#resolved = new Map(['/', surroundings.project].map((folder) => [folder, folder]));
  }

  /** As `realPath`, with one look at each name that the command has not yet met. Every argument comes here. */
  resolve(path: string): string {
    const known = this.#resolved.get(path);
    if (known) return known;
    const real = entryOf(path)?.isSymbolicLink()
      ? realPath(path)
      : posix.join(this.resolve(parentOf(path)), baseName(path));
    this.#resolved.set(path, real);
    return real;
  }

  repositoryOf(folder: string): Repository | undefined {
    if (!this.#repositories.has(folder)) {
      const root = repositoryRoot(folder);
      this.#repositories.set(
        folder,
        root === folder ? new Repository(root) : root ? this.repositoryOf(root) : undefined,
      );
    }
    return this.#repositories.get(folder);
  }

  /** The existing paths that a pattern matches, as the shell would expand it. `**` goes to any depth. */
  glob(pattern: string): string[] {
    let paths = ['/'];
    for (const segment of withoutSlash(pattern).split('/').slice(1)) {
      if (isLiteral(segment)) paths = paths.map((path) => `${path === '/' ? '' : path}/${segment}`);
      else if (segment.replaceAll(GLOB, '') === '**') paths = paths.flatMap((path) => this.#foldersIn(path));
      else {
        const matches = globMatcher(segment);
        const showsDots = segment[0] === '.' || segment[0] === UNKNOWN;
        paths = paths.flatMap((path) =>
          this.lister
            .list(path)
            .flatMap((it) => ((showsDots || it.name[0] !== '.') && matches(it.name) ? it.path : [])),
        );
      }
    }
    return pattern.endsWith('/') ? paths.filter(isFolder).map(realPath) : paths.filter(entryOf).map(locate);
  }

  /** The files and the `.git`s at or below a path, leaving out what a tool fills and the repository ignores. */
  filesIn(path: string, found: string[] = []): string[] {
    const stat = entryOf(path);
    if (stat && (!stat.isDirectory() || path.endsWith('/.git'))) found.push(path);
    else if (stat && !this.#isIgnoredOutput(path)) {
      for (const entry of this.lister.list(path)) {
        if (entry.isFolder) this.filesIn(entry.path, found);
        else found.push(entry.path);
      }
    }
    return found;
  }

  /** The files of a repository that a selection's pathspecs and changes pick. The pathspecs hold no listing. */
  async select(repository: Repository, { pathspecs, changes }: Selection): Promise<ChangedFile[]> {
    const mayPick = pathspecs.length === 0 || pathspecs.some((spec) => isPattern(spec) || entryOf(spec));
    if (!mayPick && !changes.includes('staged')) return [];
    const isPicked = pathspecMatcher(pathspecs);
    const walks = changes.includes('untracked') || changes.includes('ignored');
    const paths = walks ? this.filesIn(repository.root) : await repository.tracked();
    const compare = await repository.comparer();
    return paths.filter(isPicked).flatMap((path) => {
      const found = this.#owns(repository, path)
        ? compare(path).filter((change) => changes.includes(change))
        : [];
      return found.length > 0 ? { path, changes: found } : [];
    });
  }

  /** The folder around a path that is named like a tool's output. Names above its repository don't count. */
  outputFolderOf(path: string, repository: Repository | undefined): string | undefined {
    const { project } = this.surroundings;
    const root =
      isInside(path, project) && !isInside(repository?.root ?? '', project)
        ? project
        : (repository?.root ?? project);
    const folder = outputFolder(
      path.slice(root.length + 1),
      (inner) => repository?.ignores(`${root}/${inner}`) ?? false,
    );
    return folder && `${root}/${folder}`;
  }

  #owns(repository: Repository, path: string): boolean {
    return !path.endsWith('/.git') && this.repositoryOf(parentOf(path)) === repository;
  }

  #isIgnoredOutput(folder: string): boolean {
    if (isInside(this.surroundings.project, folder)) return false;
    if (isRegenerated(baseName(folder))) return true;
    if (entryOf(`${folder}/pyvenv.cfg`)) return true;
    const repository = this.repositoryOf(parentOf(folder));
    const output = this.outputFolderOf(`${folder}/`, repository);
    return output !== undefined && (repository?.ignores(output) ?? true);
  }

  #foldersIn(path: string): string[] {
    const inner = this.lister
      .list(path)
      .filter(({ name, isFolder }) => isFolder && name[0] !== '.' && !isRegenerated(name));
    return [path, ...inner.flatMap((entry) => this.#foldersIn(entry.path))];
  }
}
