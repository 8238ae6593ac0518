import { Options } from '../../shell/options.ts';
import type { CommandRule } from '../rule.ts';
import type { Stake } from '../stakes.ts';
import { type GitCommand, onGit } from './git-command.ts';

/** Branches that other people build on, going by their names. */
export const SHARED_BRANCH =
  /^(main|master|trunk|default|dev(el(op(ment)?)?)?|prod(uction)?|stag(e|ing)|stable|next|(release|hotfix)s?([/-].*)?|v?\d+\.[\dx.]+)$/;

export const gitHistoryRules: CommandRule[] = [
  {
    id: 'git-stash-drop',
    reason: 'deletes stashed work',
    safer: 'Use `git stash pop`, which drops a stash only once it is applied, or leave the stash.',
    ...onGit('stash update-ref', ({ cwd, command, args }) => {
      const [verb, name = '0'] = new Options(args).operands;
      if (command === 'update-ref') return verb === 'refs/stash' && [{ kind: 'stashes', cwd, entry: 'all' }];
      const index = /^(?:stash@\{)?(\d+)\}?$/.exec(name)?.[1];
      const entry = verb === 'drop' && index !== undefined ? Number(index) : 'all';
      return (verb === 'drop' || verb === 'clear') && [{ kind: 'stashes', cwd, entry }];
    }),
  },
  {
    id: 'git-branch-delete',
    reason: 'deletes a branch that is not merged',
    safer: 'Use `git branch -d`, which keeps a branch that is not merged.',
    ...onGit('branch update-ref', ({ cwd, command, args }) => {
      const options = new Options(args);
      if (command === 'update-ref')
        return (
          options.has('-d') && options.operands.slice(0, 1).map((ref) => ({ kind: 'commits', cwd, ref }))
        );
      const forced = options.has('-D') || (options.has('-d', '--delete') && options.has('-f', '--force'));
      return (
        forced &&
        !options.has('-r', '--remotes') &&
        options.operands.map((name) => ({ kind: 'commits', cwd, ref: `refs/heads/${name}` }))
      );
    }),
  },
  {
    id: 'git-force-push',
    reason: 'rewrites or deletes a shared branch on the remote',
    safer: 'Push to a new branch. On a branch of your own, use `--force-with-lease`.',
    ...onGit('push', pushStakes),
  },
  {
    id: 'git-expire',
    reason: "destroys git's record of lost commits and dropped stashes",
    safer: 'Plain `git gc` keeps recent objects.',
    ...onGit('reflog gc prune', ({ command, args }) => {
      if (args.includes('-n')) return false;
      if (command === 'reflog') return /^(expire|delete|drop)$/.test(args[0] ?? '');
      return command === 'prune' || args.some((arg) => /^--prune=(now|all)$/.test(arg));
    }),
  },
  {
    id: 'git-rewrite',
    reason: 'rewrites the whole history',
    safer: 'Do it in a fresh clone, and let the user review the result.',
    ...onGit('filter-branch filter-repo', ({ args }) => !args.includes('--analyze')),
  },
];

function pushStakes({ cwd, args }: GitCommand): boolean | Stake[] {
  const options = new Options(args, '-o --push-option --repo --receive-pack');
  if (options.has('-n')) return false;
  const forced = options.has('-f', '--force');
  const leased = options.has('--force-with-lease');
  if (
    options.has('--mirror', '--prune') ||
    ((forced || leased) && options.has('--all', '--branches', '--tags'))
  )
    return true;
  const [remote, ...refspecs] = options.operands;
  const stakes: Stake[] = [];
  for (const refspec of refspecs.length > 0 ? refspecs : ['HEAD']) {
    const deletes = options.has('-d', '--delete') || /^\+?:./.test(refspec);
    const manner = deletes ? 'delete' : forced || refspec[0] === '+' ? 'force' : leased ? 'lease' : undefined;
    if (!manner) continue;
    const branch = refspec.slice(refspec.indexOf(':') + 1).replace(/^\+?(refs\/heads\/)?/, '');
    if (SHARED_BRANCH.test(branch) || branch.includes('*')) return true;
    stakes.push({ kind: 'push', cwd, remote, branch, manner });
  }
  return stakes;
}
