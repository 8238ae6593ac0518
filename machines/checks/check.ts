import type { Command, Statement } from 'unbash';
import { canonicalCommand } from '../shell/canonical.ts';
import { staticArgv, UNKNOWN } from '../shell/words.ts';
import { type CheckKind, checkKind } from './programs.ts';

/** A check that a shell command runs. */
export interface Check {
  kind: CheckKind;
  /** The check alone, after whatever sets its folder and environment. Absent if it cannot be run that way. */
  command?: string;
  /** Exit code 0 of the whole command means that the check passed: it is not piped, nor followed by `;` or `||`. */
  provesPass: boolean;
}

/** Whether it is known to be a check. A script of any other name may do anything. */
export const isNamed = (check?: Check): check is Check => check !== undefined && check.kind !== 'script';

const MAX_COMMAND_CHARS = 1000;
const SETS_UP = /^(cd|export|source|\.|conda|nvm)$/;
const RANK: Record<CheckKind, number> = { script: 0, static: 1, test: 2 };

interface Walk {
  setUp: string[];
  errexit: boolean;
  pipefail: boolean;
  found?: Check;
}

/** The most telling check among parsed statements, and of equals the last. */
export function findCheck(statements: readonly Statement[]): Check | undefined {
  const walk: Walk = { setUp: [], errexit: false, pipefail: false };
  visitList(statements, true, walk);
  return walk.found;
}

/** In each visit, `counts` says whether a failure of that part makes the whole command fail. */
function visitList(statements: readonly Statement[], counts: boolean, walk: Walk): void {
  for (const [index, { command, background }] of statements.entries()) {
    const isLast = index === statements.length - 1;
    if (!background) visit(command, counts && (isLast || walk.errexit), walk);
  }
}

function visit(node: Statement['command'], counts: boolean, walk: Walk): void {
  if (node.type === 'Command') visitCommand(node, counts, walk);
  else if (node.type === 'Redirected') visit(node.command, counts, walk);
  else if (node.type === 'Subshell' || node.type === 'BraceGroup')
    visitList(node.body.commands, counts, walk);
  else if (node.type === 'AndOr') {
    for (const [index, part] of node.commands.entries())
      visit(part, counts && !node.operators.includes('||', index), walk);
  } else if (node.type === 'Pipeline') {
    const isNegated = node.prefixes.some(({ type }) => type === 'Negation');
    for (const [index, stage] of node.commands.entries())
      visit(stage, counts && !isNegated && (walk.pipefail || index === node.commands.length - 1), walk);
  }
}

function visitCommand(node: Command, provesPass: boolean, walk: Walk): void {
  const argv = staticArgv(node);
  const [program = ''] = argv;
  if (program === 'set') {
    walk.errexit ||= argv.some((arg) => /^-[a-z]*e|^errexit$/.test(arg));
    walk.pipefail ||= argv.includes('pipefail');
  }
  if (SETS_UP.test(program)) walk.setUp.push(canonicalCommand(node));
  const kind = checkKind(argv);
  if (!kind || (walk.found && RANK[walk.found.kind] > RANK[kind])) return;
  const command = [...walk.setUp, canonicalCommand(node)].join(' && ');
  const standsAlone =
    command.length <= MAX_COMMAND_CHARS &&
    !argv.some((arg) => arg.includes(UNKNOWN)) &&
    !node.redirects.some((redirect) => redirect.type !== 'Redirect' || redirect.operator === '<');
  walk.found = { kind, provesPass, ...(standsAlone && { command }) };
}
