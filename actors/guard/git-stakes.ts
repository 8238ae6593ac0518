import ignore from 'ignore';
import { SHARED_BRANCH } from '../../machines/guard/rules/git-history.ts';
import type { Stake } from '../../machines/guard/stakes.ts';
import * as say from '../../machines/guard/wording.ts';
import { isLiteral, parentOf, readListing } from '../../machines/shell/run/paths.ts';
import { splitFields } from '../workspace/paths.ts';
import type { ChangedFile } from './disk/disk.ts';
import { isFolder, realPath } from './disk/entries.ts';
import { pathspecMatcher } from './disk/pathspecs.ts';
import { holdsBlob, type Repository } from './disk/repository.ts';
import { targetsOf } from './disk/targets.ts';
import type { Loss, Losses } from './losses.ts';

type GitStake = Extract<Stake, { kind: 'changes' | 'stashes' | 'commits' | 'push' }>;
type StakeOf<Kind> = Extract<Stake, { kind: Kind }>;

/** What a git command would lose in the repository that it runs in. */
export async function gitLoss(stake: GitStake, losses: Losses): Promise<Loss | undefined> {
  const { cwd } = stake.kind === 'changes' ? stake.selection : stake;
  if (!isLiteral(cwd)) return { text: say.UNKNOWN_TARGET };
  const folder = realPath(cwd);
  const zone = losses.disk.surroundings.zoneOf(`${folder}/file`);
  if (zone === 'temp' && stake.kind !== 'push') return undefined;
  const repository = isFolder(folder) ? losses.disk.repositoryOf(folder) : undefined;
  if (stake.kind === 'push') return pushLoss(stake, repository, losses);
  if (!repository)
    return zone === 'outside' && !isFolder(folder) ? { text: say.outside([folder]) } : undefined;
  if (stake.kind === 'changes') return changesLoss(stake, repository, losses);
  return stake.kind === 'stashes'
    ? stashLoss(stake, repository, losses)
    : commitsLoss(stake.ref, repository, losses);
}

async function changesLoss(
  { selection, spares }: StakeOf<'changes'>,
  repository: Repository,
  losses: Losses,
) {
  const { disk, keeping } = losses;
  const pathspecs: string[] = [];
  for (const word of selection.pathspecs) {
    const listed = readListing(word) ? await targetsOf(word, disk) : word[0] === '/' ? [word] : undefined;
    // A path that is not known may be any of them.
    for (const path of listed ?? [repository.root]) pathspecs.push(path);
  }
  if (pathspecs.length === 0 && selection.pathspecs.length > 0) return undefined;
  if (keeping.popped && selection.changes.includes('modified') && pathspecs.length === 0) {
    const loss = await stashLoss({ kind: 'stashes', cwd: selection.cwd, entry: 0 }, repository, losses);
    if (loss) return loss;
  }
  const files = await disk.select(repository, { ...selection, pathspecs });
  return spares
    ? cleaningLoss(files, { selection: { ...selection, pathspecs }, spares }, repository, losses)
    : losses.ofChanges(files);
}

async function cleaningLoss(
  selected: ChangedFile[],
  { selection, spares }: Required<Omit<StakeOf<'changes'>, 'kind'>>,
  repository: Repository,
  losses: Losses,
) {
  const spared = ignore({ allowRelativePaths: true }).add(spares.patterns);
  const cwd = realPath(selection.cwd);
  const files: ChangedFile[] = [];
  for (const file of selected) {
    const folder = parentOf(file.path);
    if (spares.folders && folder !== cwd && !(await repository.tracksFilesIn(folder))) continue;
    if (!spared.ignores(repository.relative(file.path))) files.push(file);
  }
  // Copies that the command has made in the work tree are untracked, so they go too.
  const loss = (await losses.ofPaths(losses.keeping.destroy(cwd))) ?? (await losses.ofChanges(files));
  if (loss || spares.repositories || spares.folders) return loss;
  const isPicked = pathspecMatcher(selection.pathspecs);
  const nested = losses.disk
    .filesIn(repository.root)
    .flatMap((path) => (path.endsWith('/.git') && isFolder(path) ? parentOf(path) : []))
    .filter((root) => root !== repository.root && isPicked(root))
    .filter((root) => selection.changes.includes(repository.ignores(`${root}/`) ? 'ignored' : 'untracked'));
  return losses.ofPaths(nested);
}

async function stashLoss(
  { entry }: StakeOf<'stashes'>,
  repository: Repository,
  losses: Losses,
): Promise<Loss | undefined> {
  const { keeping, disk } = losses;
  const fresh = keeping.stashed.length;
  if (keeping.applied && entry === 0) {
    keeping.stashed.pop();
    keeping.applied = false;
    return undefined;
  }
  // The command's own stashes come first in the list. Dropping one discards what went into it.
  const dropped =
    entry === 'all'
      ? keeping.stashed.splice(0)
      : entry < fresh
        ? keeping.stashed.splice(fresh - 1 - entry, 1)
        : [];
  let madeOne = false;
  for (const selection of dropped) {
    const files = await disk.select(repository, selection);
    const loss = await losses.ofChanges(files);
    if (loss) return loss;
    madeOne ||= files.length > 0;
  }
  // With nothing to stash, `git stash` makes no entry, and the drop takes an older one.
  if (madeOne && entry !== 'all') return undefined;
  const stashes = await repository.remember('stashes', () =>
    repository
      .run('rev-list', '--walk-reflogs', '--timestamp', '--parents', '--ignore-missing', 'refs/stash')
      .then(lines),
  );
  for (const [index, stash] of stashes.entries()) {
    if (entry !== 'all' && index !== Math.max(entry - fresh, 0)) continue;
    const [madeAt = '', ...commits] = stash.split(' ');
    const files = await repository.remember(stash, () => stashedFiles(commits, repository));
    const blobs = files.map(({ path, id }) => ({ path: `${repository.root}/${path}`, id }));
    // An older stash is the user's backup, even of what is in the work tree too.
    if (isRecent(madeAt, losses)) {
      const onlyThere = blobs.filter(({ path, id }) => !holdsBlob(path, id));
      if (onlyThere.length === 0 || (await disk.surroundings.scene.ownBlobs?.(onlyThere))) continue;
    }
    return {
      text: say.stashed(
        `stash@{${index}}`,
        files.map(({ path }) => path),
      ),
    };
  }
  return undefined;
}

/** The blobs that a stash added or changed, its untracked files included. */
async function stashedFiles([stash = '', base = '', , untracked]: string[], repository: Repository) {
  const differences = [[base, stash], ...(untracked ? [['--root', untracked]] : [])];
  const outputs = await Promise.all(
    differences.map((trees) =>
      repository.run('diff-tree', '-r', '-z', '--no-commit-id', '--diff-filter=d', ...trees),
    ),
  );
  const fields = outputs.flatMap(splitFields);
  return fields.flatMap((field, index) =>
    index % 2 === 0 ? { id: field.split(' ')[3] ?? '', path: fields[index + 1] ?? '' } : [],
  );
}

/** Commits that only this ref reaches. Those made since the session began are taken for the agent's. */
async function commitsLoss(ref: string, repository: Repository, losses: Losses): Promise<Loss | undefined> {
  if (!isLiteral(ref)) return { text: say.UNKNOWN_TARGET };
  if (!ref.startsWith('refs/')) return undefined;
  const others = [`--exclude=${ref}`, '--exclude=refs/stash', '--exclude=refs/remotes/*/HEAD', '--all'];
  const commits = lines(
    await repository.run('rev-list', '--timestamp', '--ignore-missing', ref, '--not', ...others),
  );
  const isOlder = !commits.every((commit) => isRecent(commit, losses));
  return isOlder ? { text: say.unmerged(ref.replace(/^refs\/\w+\//, ''), commits.length) } : undefined;
}

async function pushLoss(
  { remote = 'origin', branch: named, manner }: StakeOf<'push'>,
  repository: Repository | undefined,
  losses: Losses,
) {
  const branch = named === 'HEAD' || named === '@' ? repository?.branch : named;
  if (branch === undefined || !isLiteral(branch + remote) || !repository) return { text: say.UNKNOWN_TARGET };
  const shared = { text: say.pushed(branch) };
  if (SHARED_BRANCH.test(branch)) return shared;
  const tracking = `refs/remotes/${remote}/${branch}`;
  const refs = lines(
    await repository.run(
      'for-each-ref',
      '--format=%(refname) %(symref)',
      `refs/heads/${branch}`,
      tracking,
      `refs/remotes/${remote}/HEAD`,
    ),
  );
  if (refs.includes(`refs/remotes/${remote}/HEAD ${tracking}`)) return shared;
  if (manner === 'lease') return undefined;
  // A local branch that was never pushed has nothing on the remote to overwrite.
  if (!refs.includes(`${tracking} `))
    return manner === 'force' && refs.includes(`refs/heads/${branch} `) ? undefined : shared;
  return manner === 'force' ? shared : commitsLoss(tracking, repository, losses);
}

/** Whether a commit, listed with its time first, was made since the session began. */
function isRecent(commit: string, { disk }: Losses): boolean {
  const began = disk.surroundings.scene.beganAt?.() ?? Number.POSITIVE_INFINITY;
  return Number.parseInt(commit, 10) >= Math.floor(began / 1000);
}

function lines(output: Buffer): string[] {
  return output.toString().split('\n').filter(Boolean);
}
