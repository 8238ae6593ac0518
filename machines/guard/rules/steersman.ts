import { names, Options } from '../../shell/options.ts';
import { argvOnlyReads } from '../../shell/read-only.ts';
import { type Invocation, pathOf } from '../../shell/run/invocation.ts';
import { unwrap } from '../../shell/wrappers.ts';
import type { CommandRule, Rule } from '../rule.ts';
import type { Stake } from '../stakes.ts';
import { readGit } from './git-command.ts';

const HUMAN_ONLY =
  /^(arm|resume|disarm|rollback|init|trust|import|remove|inspect|hook|proposals (approve|reject|revert)|prompt (revise|rollback))( |$)/;
/** Programs that only read the files that they name, or whose writing the file rules follow. */
const SPARING = names(
  'cp rsync install tar zip steersman dsh-steersman cd pushd yamllint bat less more gh npx',
);
const MAX_PATHS = 200;

export const TAMPERING: Rule = {
  id: 'steersman-files',
  reason: "changes Steersman's own state or settings",
  safer: 'Only the user may change them. Tell them what you need, and go on with the task.',
  final: true,
};
const HUMAN: Rule = {
  id: 'steersman-human-only',
  reason: 'is a decision that Steersman leaves to a person',
  safer: 'Ask the user to run it in their own terminal.',
  final: true,
};

export const steersmanRules: CommandRule[] = [
  { ...HUMAN, programs: 'steersman dsh-steersman', judge: ({ args }) => isHumanOnly(args) },
  {
    ...HUMAN,
    programs: 'cli main index',
    judge: (it) =>
      isHumanOnly(it.args) &&
      (it.spelling.includes('steersman/') || [{ kind: 'steersman', script: pathOf(it, it.spelling) }]),
  },
  {
    ...TAMPERING,
    programs: 'dsh npm pnpm yarn bun claude codex gemini',
    when: /(remove|rm|uninstall|un|unlink|disable) (\S+ ){0,8}(dsh-)?steersman(@\S*)?/,
  },
  { ...TAMPERING, programs: '*', judge: touched },
];

function isHumanOnly(args: string[]): boolean {
  const { operands } = new Options(args, '--state-dir --config --database-url --port');
  return HUMAN_ONLY.test(operands.slice(0, 2).join(' '));
}

/** The paths named by a program that may write to them. */
function touched(it: Invocation): Stake[] | false {
  const { program, args } = it;
  if (it.machine !== 'local' || SPARING.has(program) || unwrap(program, args)) return false;
  const stakes = (words: string[], base: { cwd: string } = it): Stake[] =>
    words.slice(0, MAX_PATHS).flatMap((word) => {
      const named = word.replace(/^(--?[\w-]+|of)=/, '');
      return named === '' || named[0] === '-' || named.includes('\n')
        ? []
        : [{ kind: 'tampering', path: pathOf(base, named) }];
    });
  if (program[0] === '>') return stakes(args.slice(0, 1));
  if (program === 'git') {
    const git = readGit(it);
    return (
      /^(rm|mv|checkout|restore)$/.test(git.command) &&
      !git.args.includes('--staged') &&
      stakes(git.args, git)
    );
  }
  if (args.includes('--check') || argvOnlyReads([program, ...args], 0) || program === 'find') return false;
  if (
    /^(yq|sqlite3)$/.test(program) &&
    !args.some((arg) =>
      /^(-\w*i|--in-?place)$|\b(insert|update|delete|drop|alter|replace|create)\b/i.test(arg),
    ) &&
    it.stdin === undefined
  )
    return false;
  return stakes(args);
}
