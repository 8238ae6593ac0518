import { Options } from '../shell/options.ts';
import { type Invocation, pathOf } from '../shell/run/invocation.ts';
import { readGit, selectionOf } from './rules/git-command.ts';
import type { Change, Safekeeping } from './stakes.ts';

const TRACKED: Change[] = ['modified', 'staged'];

/** What an invocation puts out of harm's way: by a stash, a commit or an archive. */
export function safekeepingOf(invocation: Invocation): Safekeeping[] {
  const { program, args, optional } = invocation;
  const paths = (words: string[]) => words.map((word) => pathOf(invocation, word));
  if (program === 'git') return gitSafekeeping(invocation);
  if (program === 'mkdir')
    return paths(new Options(args, '-m').operands).map((path) => ({ kind: 'created', path }));
  if (program === '>')
    return [{ kind: 'derived', path: pathOf(invocation, args[0] ?? ''), from: paths(args.slice(2, 50)) }];
  if (optional) return [];
  const archiving =
    program === 'tar' ? tarOperands(args) : program === 'zip' ? new Options(args).operands : undefined;
  if (!archiving || args.some((arg) => /^(-[xX]$|--exclude|-C$)/.test(arg))) return [];
  const [archive, ...sources] = paths(archiving);
  return archive === undefined ? [] : [{ kind: 'archived', sources, archive }];
}

/** The archive that `tar` creates, and then what goes into it. */
export function tarOperands([first = '', ...rest]: string[]): string[] | undefined {
  const options = new Options([first[0] === '-' ? first : `-${first}`, ...rest], '-f --file -C --exclude');
  const archive = options.value('-f', '--file');
  return options.has('-c', '--create') && archive && archive !== '-'
    ? [archive, ...options.operands]
    : undefined;
}

function gitSafekeeping(invocation: Invocation): Safekeeping[] {
  const { cwd, command, args } = readGit(invocation);
  const options = new Options(args, '-m -F -C -c --message --file --author');
  if (command === 'stash' && /^(pop|apply|branch)$/.test(options.operands[0] ?? '')) {
    return [{ kind: 'unstashed', cwd, dropped: options.operands[0] !== 'apply' }];
  }
  if (invocation.optional || options.has('-p', '--patch', '-n', '-N')) return [];
  const { operands } = options;
  if (command === 'add') {
    const changes: Change[] = options.has('-u', '--update') ? TRACKED : [...TRACKED, 'untracked'];
    return [{ kind: 'added', selection: selectionOf(cwd, operands, changes) }];
  }
  if (command === 'commit') {
    const all = options.has('-a', '--all') || operands.length > 0;
    return [{ kind: 'committed', selection: selectionOf(cwd, operands, all ? TRACKED : ['staged']) }];
  }
  const verb = options.beforeDashes === 0 ? 'push' : (operands.shift() ?? 'push');
  if (command !== 'stash' || (verb !== 'push' && verb !== 'save')) return [];
  const changes: Change[] = options.has('-S', '--staged') ? ['staged'] : [...TRACKED];
  if (options.has('-u', '--include-untracked', '-a', '--all')) changes.push('untracked');
  if (options.has('-a', '--all')) changes.push('ignored');
  return [{ kind: 'stashed', selection: selectionOf(cwd, verb === 'push' ? operands : [], changes) }];
}
