import * as say from '../../machines/guard/wording.ts';
import { baseName, isInside, parentOf } from '../../machines/shell/run/paths.ts';
import type { ChangedFile, Disk } from './disk/disk.ts';
import { isByProduct, isCache } from './disk/disposable.ts';
import { entryOf } from './disk/entries.ts';
import type { Repository } from './disk/repository.ts';
import { Keeping } from './keeping.ts';
import { type ProtectedPaths, protectedPathsOf } from './protected.ts';

/** What a part of a command would lose, as a sentence. With `tampers`, that is one of Steersman's own files. */
export interface Loss {
  text: string;
  tampers?: boolean;
}

/** What git leaves in its folder while it works, and people delete when it is stuck. */
const GIT_LEFTOVER =
  /\/\.git\/(.*\.lock|rebase-(merge|apply)|[A-Z_]+_(HEAD|MSG|EDITMSG)|\.[^/]*\.swp|gc\.(log|pid)|hooks\/[^/]*\.sample)$/;

/** Decides which of the files that a command reaches are somebody's work. */
export class Losses {
  readonly disk: Disk;
  readonly protected: ProtectedPaths;
  readonly keeping = new Keeping();
  /** Whether the command lets go of anything that a checkpoint could bring back. */
  discards = false;

  constructor(disk: Disk) {
    this.disk = disk;
    this.protected = protectedPathsOf(disk.surroundings);
  }

  /** The loss if these paths went, each with all that is in it. */
  async ofPaths(paths: string[]): Promise<Loss | undefined> {
    const { surroundings } = this.disk;
    const files: string[] = [];
    const outside: string[] = [];
    for (const path of outermost(paths)) {
      const zone = surroundings.zoneOf(path);
      const tampered = this.protected.includes(path) ? path : this.protected.within(path);
      if (tampered && (zone !== 'outside' || surroundings.preciousWithin(path).length === 0))
        return this.tampering(tampered);
      if (surroundings.isTempRoot(path.replace(/\/\*$/, '')) && zone !== 'project')
        return { text: say.sharedTemp(path) };
      if (
        zone === 'temp' ||
        (isCache(path, surroundings.home) &&
          !isInside(surroundings.project, path) &&
          !this.#projectIsCache(path))
      )
        continue;
      if (zone === 'project' || this.#isInAnotherRepository(path)) this.disk.filesIn(path, files);
      else if (entryOf(path) || !this.keeping.creates(path)) outside.push(path);
    }
    const foreign = await this.#notOwn(
      outside.filter((path) => !entryOf(path) || !this.keeping.keeps({ path, changes: ['ignored'] })),
    );
    if (foreign.length > 0) return { text: say.outside(foreign) };
    return this.#ofFiles(files);
  }

  /** The loss if these changes went. */
  async ofChanges(files: ChangedFile[]): Promise<Loss | undefined> {
    const tampered = files.find(({ path }) => this.protected.includes(path));
    if (tampered && !this.keeping.keeps(tampered)) return this.tampering(tampered.path);
    const work: string[] = [];
    for (const file of files) {
      if (await this.#isDisposable(file)) continue;
      this.discards = true;
      if (!this.keeping.keeps(file)) work.push(file.path);
    }
    const lost = await this.#notOwn(work);
    return lost.length > 0
      ? { text: say.onlyCopy(lost.map((path) => this.disk.surroundings.display(path))) }
      : undefined;
  }

  tampering(path: string): Loss {
    return { text: say.protectedFile(this.disk.surroundings.display(path)), tampers: true };
  }

  async #ofFiles(paths: string[]): Promise<Loss | undefined> {
    const changed: ChangedFile[] = [];
    let history: string | undefined;
    for (const path of paths) {
      if (this.protected.includes(path)) return this.tampering(path);
      if (isByProduct(baseName(path)) && !/lock/.test(baseName(path))) continue;
      const gitDir = /^.*?\/\.git(?=\/|$)/.exec(path)?.[0];
      if (gitDir) {
        if (!history && !GIT_LEFTOVER.test(path) && (await this.#holdsHistory(gitDir))) history = gitDir;
        continue;
      }
      const repository = this.disk.repositoryOf(parentOf(path));
      const changes =
        repository && !this.#isIgnoredOutput(path, repository)
          ? (await repository.comparer())(path)
          : ['ignored' as const];
      if (changes.length > 0) changed.push({ path, changes });
      else this.discards = true;
    }
    const loss = await this.ofChanges(changed);
    if (!history || loss?.tampers) return loss;
    return { text: [loss?.text, say.history(this.disk.surroundings.display(history))].join(' ').trim() };
  }

  /** The project's own repository always does. A nested one does not if its remotes have all that is in it. */
  async #holdsHistory(gitDir: string): Promise<boolean> {
    const { surroundings } = this.disk;
    const root = parentOf(gitDir);
    const stat = entryOf(gitDir);
    this.discards = true;
    if (this.keeping.keeps({ path: gitDir, changes: ['ignored'] })) return false;
    if (root === surroundings.project || !isInside(root, surroundings.project)) return true;
    // A file in its place points to a repository that lives elsewhere.
    if (!stat?.isDirectory()) return false;
    const unpushed = await this.disk
      .repositoryOf(root)
      ?.run('rev-list', '-n1', '--branches', '--glob=refs/stash*', '--not', '--remotes');
    return unpushed?.length !== 0 && (await this.#notOwn([gitDir])).length > 0;
  }

  async #isDisposable({ path, changes }: ChangedFile): Promise<boolean> {
    const stat = entryOf(path);
    const isTracked = changes.includes('modified') || changes.includes('staged');
    if (isTracked) return !stat && !changes.includes('staged');
    if (!stat?.isFile() || stat.size === 0 || isByProduct(baseName(path))) return true;
    const repository = this.disk.repositoryOf(parentOf(path));
    const output = this.disk.outputFolderOf(path, repository);
    // A folder named `build` with tracked files in it is source.
    return (
      output !== undefined &&
      (changes.includes('ignored') || !(await repository?.tracksFilesIn(output.slice(0, -1))))
    );
  }

  #isIgnoredOutput(path: string, repository: Repository): boolean {
    const output = this.disk.outputFolderOf(path, repository);
    return output !== undefined && repository.ignores(output);
  }

  #isInAnotherRepository(path: string): boolean {
    const root = entryOf(path) && this.disk.repositoryOf(parentOf(path))?.root;
    return Boolean(root) && this.disk.surroundings.preciousWithin(root ?? '/').length === 0;
  }

  /** A project may itself lie in a cache folder. */
  #projectIsCache(path: string): boolean {
    const { project, home } = this.disk.surroundings;
    return isInside(path, project) && isCache(project, home);
  }

  async #notOwn(paths: string[]): Promise<string[]> {
    const present = paths.filter(
      (path) => entryOf(path) || this.disk.surroundings.zoneOf(path) === 'project',
    );
    const own = present.length > 0 ? await this.disk.surroundings.scene.ownWork?.(present) : undefined;
    return paths.filter((path) => !own?.has(path));
  }
}

/** Leaves out the paths that lie within others of them. */
function outermost(paths: string[]): string[] {
  const all = new Set(paths);
  const isCovered = (path: string): boolean =>
    path.length > 1 && (all.has(parentOf(path)) || isCovered(parentOf(path)));
  return [...all].filter((path) => !isCovered(path));
}
