import { Options } from '../../shell/options.ts';
import { readListing, resolvePath } from '../../shell/run/paths.ts';
import { UNKNOWN } from '../../shell/words.ts';
import type { CommandRule } from '../rule.ts';
import type { Change, Stake } from '../stakes.ts';
import { onGit, selectionOf } from './git-command.ts';

const TRACKED: Change[] = ['modified', 'staged'];
const STASH_FIRST = 'Run `git stash` first, or name only the files that you changed.';

const changes = (cwd: string, pathspecs: string[], kinds: Change[]): Stake[] => [
  { kind: 'changes', selection: selectionOf(cwd, pathspecs, kinds) },
];
const pathspecsOf = (options: Options, named: string[]) =>
  options.has('--pathspec-from-file') ? [UNKNOWN] : named;

export const gitWorkTreeRules: CommandRule[] = [
  {
    id: 'git-reset-hard',
    reason: 'discards uncommitted changes',
    safer: STASH_FIRST,
    ...onGit('reset read-tree', ({ cwd, args }) => {
      const options = new Options(args);
      const hard = options.has('--hard', '--har', '--ha') || (options.has('--reset') && options.has('-u'));
      return hard ? changes(cwd, [], TRACKED) : options.has('--merge') && changes(cwd, [], ['staged']);
    }),
  },
  {
    id: 'git-checkout',
    reason: 'discards uncommitted changes',
    safer: STASH_FIRST,
    ...onGit('checkout switch checkout-index', ({ cwd, command, args }) => {
      const options = new Options(args, '-b -B -c -C --orphan --conflict --pathspec-from-file');
      const { operands, beforeDashes } = options;
      const forced = options.has('-f', '--force', '--discard-changes');
      if (command === 'switch') return forced && changes(cwd, [], TRACKED);
      if (command === 'checkout-index')
        return forced && !options.has('--prefix') && changes(cwd, operands, ['modified']);
      if (options.has('--ours', '--theirs', '-p', '--patch')) return false;
      // Without `--`, the first operand may be a branch or a path. A branch's name selects no file.
      const paths = pathspecsOf(
        options,
        options.has('-b', '-B', '--orphan') ? [] : operands.slice(beforeDashes ?? 0),
      );
      const named =
        beforeDashes === undefined &&
        paths.length === 1 &&
        paths[0]?.includes(UNKNOWN) &&
        !options.has('--pathspec-from-file');
      if (forced && (beforeDashes === undefined ? paths.length < 2 && paths[0] !== '.' : paths.length === 0))
        return changes(cwd, [], TRACKED);
      const fromCommit = beforeDashes === undefined ? operands.length > 1 : beforeDashes > 0;
      return paths.length > 0 && !named && changes(cwd, paths, fromCommit ? TRACKED : ['modified']);
    }),
  },
  {
    id: 'git-restore',
    reason: 'discards uncommitted changes',
    safer: STASH_FIRST,
    ...onGit('restore', ({ cwd, args }) => {
      const options = new Options(args, '-s --source --pathspec-from-file');
      const staged = options.has('-S', '--staged');
      const paths = pathspecsOf(options, options.operands);
      if (paths.length === 0 || options.has('-p', '--patch', '--ours', '--theirs')) return false;
      return (
        (!staged || options.has('-W', '--worktree')) && changes(cwd, paths, staged ? TRACKED : ['modified'])
      );
    }),
  },
  {
    id: 'git-restore',
    reason: 'discards uncommitted changes',
    safer: STASH_FIRST,
    // `git diff | git apply -R` and `git archive HEAD | tar -x` put back what is committed.
    programs: 'git patch tar',
    when: /-R|--reverse|-?x\w*/,
    unless: /--(check|cached|stat|directory\S*)|-C/,
    judge({ stdin, cwd, program, args }) {
      const [source, ...rest] = readListing(stdin ?? '')?.listing.args ?? [];
      const reverts =
        program === 'tar'
          ? source === 'archive'
          : source === 'diff' && (program === 'patch' || args.includes('apply'));
      const named = new Options(rest).operands
        .slice(program === 'tar' ? 1 : 0)
        .filter((word) => word !== 'HEAD');
      return reverts && changes(cwd, named, ['modified']);
    },
  },
  {
    id: 'git-rm',
    reason: 'deletes files with their uncommitted changes',
    safer: 'Leave out `-f`, or add `--cached` to keep the files.',
    ...onGit('rm', ({ cwd, args }) => {
      const options = new Options(args);
      const deletes = options.has('-f', '--force') && !options.has('--cached', '-n');
      return deletes && options.operands.length > 0 && changes(cwd, options.operands, TRACKED);
    }),
  },
  {
    id: 'git-clean',
    reason: 'deletes files of which git has no copy',
    safer: 'List them with `git clean -n`, and remove by name only those that you made.',
    ...onGit('clean', ({ cwd, args }) => {
      const options = new Options(args, '-e --exclude');
      if (options.has('-n', '-i', '--interactive')) return false;
      const kinds: Change[] = options.has('-X')
        ? ['ignored']
        : options.has('-x')
          ? ['untracked', 'ignored']
          : ['untracked'];
      const named = options.operands.length > 0;
      const selection = selectionOf(cwd, named ? options.operands : ['.'], kinds);
      const spares = {
        patterns: options.has('-X') ? [] : options.values('-e', '--exclude'),
        folders: !named && !options.has('-d'),
        repositories: options.count('-f', '--force') < 2,
      };
      return [{ kind: 'changes', selection, spares }];
    }),
  },
  {
    id: 'git-worktree-remove',
    reason: 'deletes a work tree with its uncommitted changes',
    safer: 'Leave out `--force`, so that git keeps a work tree that has changes.',
    ...onGit('worktree submodule', ({ cwd, args }) => {
      const options = new Options(args);
      const [verb, ...paths] = options.operands;
      if (!options.has('-f', '--force') || (verb !== 'remove' && verb !== 'deinit')) return false;
      return (
        paths.length === 0 || [
          { kind: 'removal', paths: paths.map((path) => resolvePath(cwd, path)), recursive: true },
        ]
      );
    }),
  },
  {
    id: 'file-overwrite',
    reason: 'replaces what a file holds',
    safer: 'Leave out `-f`, or move the file to a new name.',
    ...onGit('mv', ({ cwd, args }) => {
      const options = new Options(args);
      const sources = options.operands.map((word) => resolvePath(cwd, word));
      const destination = sources.pop();
      const clobbers = options.has('-f', '--force');
      return (
        destination !== undefined &&
        !options.has('-n') && [{ kind: 'copy', sources, destination, moves: true, clobbers, exact: false }]
      );
    }),
  },
  {
    id: 'vcs-discard',
    programs: 'hg svn',
    when: /^(purge|revert .*(--no-backup|-C|-R|--recursive)|up(date)? .*(-C|--clean)|cleanup .*--remove-unversioned)/,
    unless: /--print/,
    reason: 'discards uncommitted work',
    safer: 'Shelve or commit the changes first.',
  },
];
