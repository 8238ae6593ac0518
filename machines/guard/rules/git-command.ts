import { gitOptions } from '../../shell/read-only-git.ts';
import type { Invocation } from '../../shell/run/invocation.ts';
import { resolvePath, withoutSlash } from '../../shell/run/paths.ts';
import type { CommandRule } from '../rule.ts';
import type { Change, Selection, Stake } from '../stakes.ts';

/** A git invocation without git's own options. */
export interface GitCommand {
  /** The folder that it acts on, after `-C` and `--work-tree`. */
  cwd: string;
  command: string;
  args: string[];
  stdin?: string;
}

export function readGit({
  args,
  cwd,
  env,
  stdin,
}: Pick<Invocation, 'args' | 'cwd' | 'env' | 'stdin'>): GitCommand {
  const options = gitOptions(args);
  const [command = '', ...rest] = options.operands;
  const inherited = env.flatMap((each) => /^GIT_WORK_TREE=(.*)/s.exec(each)?.[1] ?? []);
  const folders = [...options.values('-C'), ...inherited, ...options.values('--work-tree')];
  return { cwd: withoutSlash(folders.reduce(resolvePath, cwd)), command, args: rest, stdin };
}

/** The start of a rule for some of git's subcommands. */
export function onGit(
  commands: string,
  judge: (git: GitCommand) => boolean | Stake[],
): Pick<CommandRule, 'programs' | 'judge'> {
  const names = commands.split(' ');
  return {
    programs: 'git',
    judge(invocation) {
      const git = readGit(invocation);
      return names.includes(git.command) && judge(git);
    },
  };
}

/** The files that pathspecs select. Exclusions are ignored, which errs on the safe side. */
export function selectionOf(cwd: string, pathspecs: string[], changes: Change[]): Selection {
  const included = pathspecs.filter((each) => !/^:(!|\^|\(exclude)/.test(each));
  const fromTop = included.some((each) => each[0] === ':');
  return { cwd, pathspecs: fromTop ? [] : included.map((each) => resolvePath(cwd, each)), changes };
}
