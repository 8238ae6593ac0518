import { Options } from '../shell/options.ts';
import { type Invocation, pathOf } from '../shell/run/invocation.ts';
import { isInside } from '../shell/run/paths.ts';
import { isSink } from '../shell/words.ts';
import { readGit, selectionOf } from './rules/git-command.ts';
import type { Change, Safekeeping } from './stakes.ts';

const TRACKED: Change[] = ['modified', 'staged'];

/** What an invocation puts out of harm's way: by a stash, a commit or an archive. `before` are the last few before it. */
export function safekeepingOf(invocation: Invocation, before: Invocation[]): Safekeeping[] {
  const { program, args, optional } = invocation;
  const paths = (words: string[]) => words.map((word) => pathOf(invocation, word));
  if (program === 'git') return gitSafekeeping(invocation);
  if (program === 'mkdir')
    return paths(new Options(args, '-m').operands).map((path) => ({ kind: 'created', path }));
  if (program === '>') return redirected(invocation, before);
  if (optional) return [];
  const archiving =
    program === 'tar' ? tarOperands(args) : program === 'zip' ? new Options(args).operands : undefined;
  if (!archiving || args.some((arg) => /^(-[xX]$|--exclude|-C$)/.test(arg))) return [];
  const [archive, ...sources] = paths(archiving);
  return archive === undefined ? [] : [{ kind: 'archived', sources, archive }];
}

function redirected(write: Invocation, before: Invocation[]): Safekeeping[] {
  const [file = '', program, ...args] = write.args;
  const path = pathOf(write, file);
  const piped = before.flatMap((each) => (each.program === 'cat' ? each.args : []));
  const derived: Safekeeping = {
    kind: 'derived',
    path,
    from: [...args, ...piped].slice(0, 50).map((word) => pathOf(write, word)),
  };
  // A patch keeps the changes, if it lies where cleaning the work tree can't reach it.
  const isPatch = program === 'git' && /^diff( (HEAD|--binary))*$/.test(args.join(' '));
  if (!isPatch || write.optional || isInside(path, write.cwd) || isSink(path)) return [derived];
  return [
    {
      kind: 'committed',
      selection: selectionOf(write.cwd, [], args.includes('HEAD') ? TRACKED : ['modified']),
    },
  ];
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
