import type { Statement } from 'unbash';
import { type Check, findCheck } from '../checks/check.ts';
import { canonicalCommand, canonicalList, canonicalRedirect } from './canonical.ts';
import { ending } from './exit-code.ts';
import { MAX_COMMAND_CHARS, parseShell, type Shell } from './parse.ts';
import { commandOnlyReads } from './read-only.ts';
import { staticArgv, writesFile } from './words.ts';

/** What the text of a shell command shows, without running it. */
export interface CommandFacts {
  /**
   * One spelling for commands that differ only in spacing, quoting, comments, a trailing `;`, `2>&1`, or a
   * leading `cd <workspace or .> &&`. Falls back to collapsed whitespace when the command does not parse.
   */
  canonical: string;
  /**
   * Canonical text of each part that cannot be shown to be read-only: a simple command, or a redirection
   * to a file. Empty means that the whole command is read-only. Unparsable or oversized: `[canonical]`.
   */
  writers: string[];
  /** Exit code 1 is an answer and not a failure, as with `grep`, `diff` and `test`. */
  exitIsAnswer: boolean;
  /** The outcome cannot depend on the project: `true`, `exit 1`, `echo a | grep a`. */
  fixedOutcome: boolean;
  /** The exit code cannot depend on the project, though the output may: `x || true`, `x; echo done`. */
  fixedExit: boolean;
  /** The test run, build, lint or script that it holds. */
  check?: Check;
}

/**
 * Reads a shell command. Never throws.
 *
 * @example
 * commandFacts('npm test 2>&1 | tail -20').writers; // ['npm test']
 */
export function commandFacts(command: string, workspace?: string): CommandFacts {
  const shell = parseShell(command);
  if ('problem' in shell) {
    const canonical = command.length > MAX_COMMAND_CHARS ? command : command.trim().replace(/\s+/g, ' ');
    return { canonical, writers: [canonical], exitIsAnswer: false, fixedOutcome: false, fixedExit: false };
  }
  const statements = withoutLeadingCd(shell.script.commands, workspace);
  const { answers, constant, code } = ending(statements);
  const check = findCheck(statements);
  return {
    canonical: canonicalList(statements),
    writers: writersOf(shell),
    exitIsAnswer: answers,
    fixedOutcome: constant,
    fixedExit: constant || code !== 'depends',
    ...(check && { check }),
  };
}

function writersOf(shell: Shell): string[] {
  const writers: string[] = [];
  for (const command of shell.commands) {
    if (!commandOnlyReads(command)) writers.push(canonicalCommand(command));
    for (const redirect of command.redirects)
      if (writesFile(redirect)) writers.push(canonicalRedirect(redirect));
  }
  for (const redirect of shell.redirects) if (writesFile(redirect)) writers.push(canonicalRedirect(redirect));
  return writers;
}

function withoutLeadingCd(
  statements: readonly Statement[],
  workspace: string | undefined,
): readonly Statement[] {
  const [first, ...rest] = statements;
  if (!first || first.background) return statements;
  if (rest.length > 0 && staysPut(first.command, workspace)) return rest;
  const chain = first.command;
  if (chain.type !== 'AndOr' || chain.operators[0] !== '&&' || !staysPut(chain.commands[0], workspace)) {
    return statements;
  }
  const { pos, end } = chain;
  const command = {
    type: chain.type,
    pos,
    end,
    commands: chain.commands.slice(1),
    operators: chain.operators.slice(1),
  };
  return [{ type: 'Statement', pos, end, background: undefined, command }, ...rest];
}

function staysPut(node: Statement['command'] | undefined, workspace: string | undefined): boolean {
  if (node?.type !== 'Command' || node.name?.value !== 'cd' || node.args.length !== 1) return false;
  const target = staticArgv(node)[1]?.replace(/(?<=.)\/$/, '');
  return target === '.' || target === workspace?.replace(/(?<=.)\/$/, '');
}
