import type { Command, Statement, TestExpression } from 'unbash';
import { names, Options } from './options.ts';
import { parseShell } from './parse.ts';
import { gitOptions } from './read-only-git.ts';
import { programName, staticArgv, staticValue, UNKNOWN } from './words.ts';
import { inlineScript, unwrap } from './wrappers.ts';

/** What can be told about a command's ending without running it. */
export interface Ending {
  /** `depends` on the project, or is `fixed` (and, where known, `zero` or `nonzero`). */
  code: 'zero' | 'nonzero' | 'fixed' | 'depends';
  /** Nothing that it does or prints depends on the project. */
  constant: boolean;
  /** Exit code 1 means "no", not "failed". */
  answers: boolean;
  /** It may end the whole script, with a code that depends on the project. */
  mayAbort?: boolean;
  /** It ends the whole script. */
  exits?: boolean;
}

interface Shell {
  errexit: boolean;
  pipefail: boolean;
  depth: number;
}

const ANSWERERS = names('[ ack ag cmp diff egrep fgrep grep lsof pgrep pidof rg test type which zgrep');
const FILTERS = names('cat cut egrep fgrep grep head sort tail tr uniq wc');
const TRIVIAL_PROGRAM =
  /^(\s|;|pass\b|import (sys|os)\b|assert (True|False|\d)|(process\.exit|sys\.exit|exit|quit|print|console\.log|raise SystemExit)(\((\d*|'[^'\\]*'|"[^"\\]*")\))?)*$/;
const OPEN: Ending = { code: 'depends', constant: false, answers: false };
const constant = (code: Ending['code']): Ending => ({ code, constant: true, answers: false });

/** Works out how a list of statements ends. */
export function ending(
  statements: readonly Statement[],
  shell = { errexit: false, pipefail: false, depth: 0 },
): Ending {
  let result = constant('zero');
  for (const statement of statements) {
    const own = endingOf(statement.command, shell);
    const next: Ending = statement.background ? { ...OPEN, code: 'zero', constant: own.constant } : own;
    const mayAbort = result.mayAbort || next.mayAbort || (shell.errexit && next.code === 'depends');
    const inherits = next.exits && next.code === 'depends' && result.constant && isBareExit(statement);
    result = inherits
      ? { ...result, exits: true }
      : { ...next, constant: result.constant && next.constant, mayAbort };
    if (result.exits) break;
  }
  return result.mayAbort ? { ...result, code: 'depends' } : result;
}

function isBareExit({ command }: Statement): boolean {
  return command.type === 'Command' && command.args.length === 0;
}

function endingOf(node: Statement['command'], shell: Shell, piped = false): Ending {
  switch (node.type) {
    case 'Command':
      return commandEnding(node, shell, piped);
    case 'Redirected':
      return { ...endingOf(node.command, shell), constant: false };
    case 'BraceGroup':
      return ending(node.body.commands, shell);
    case 'Subshell':
      return { ...ending(node.body.commands, { ...shell }), exits: false, mayAbort: false };
    case 'TestCommand':
      return { ...(isConstantTest(node.expression) ? constant('fixed') : OPEN), answers: true };
    case 'ArithmeticCommand':
      return /^[^a-z_$`]*$/i.test(node.body) ? constant('fixed') : OPEN;
    case 'Pipeline': {
      const stages = node.commands.map((stage, index) => endingOf(stage, shell, index > 0));
      const last = stages.at(-1) ?? constant('zero');
      const isConstant = stages.every((stage) => stage.constant);
      // A filter's ending follows its input, so it is fixed only if every stage is.
      const ignoresInput = last.code !== 'fixed' && !shell.pipefail;
      const code = isConstant || ignoresInput ? last.code : 'depends';
      const negated = node.prefixes.filter((prefix) => prefix.type === 'Negation').length % 2 === 1;
      return { code: negated ? NEGATED[code] : code, constant: isConstant, answers: last.answers };
    }
    case 'AndOr':
      return node.commands
        .map((part) => endingOf(part, shell))
        .reduce((left, right, index) =>
          joined(left, right, node.operators[index - 1] === '&&' ? 'zero' : 'nonzero'),
        );
    case 'If': {
      const tests = [node, ...node.elif].map((it) =>
        ending(it.clause.commands, { ...shell, errexit: false }),
      );
      const bodies = [node.then, ...node.elif.map((it) => it.then), node.else];
      const branches = bodies.map((body) => ending(body?.commands ?? [], shell));
      if ([...tests, ...branches].every((it) => it.constant)) return constant('fixed');
      if (branches.every((it) => it.code === 'zero')) return { ...OPEN, code: 'zero' };
      return { ...OPEN, mayAbort: branches.some((it) => it.exits || it.mayAbort) };
    }
    default:
      // Loops, `case` and functions may hold an `exit`.
      return { ...OPEN, mayAbort: true };
  }
}

const NEGATED = { zero: 'nonzero', nonzero: 'zero', fixed: 'fixed', depends: 'depends' } as const;

/** `left && right` or `left || right`: the right side runs when the left ends with `runsOn`. */
function joined(left: Ending, right: Ending, runsOn: 'zero' | 'nonzero'): Ending {
  const skipsOn = NEGATED[runsOn];
  if (left.exits || left.code === skipsOn) return left;
  const isConstant = left.constant && right.constant;
  if (left.code === runsOn)
    return { ...right, constant: isConstant, mayAbort: left.mayAbort || right.mayAbort };
  const mayAbort = !isConstant && (left.mayAbort || right.mayAbort || (right.exits && right.code !== 'zero'));
  const code = right.code === skipsOn ? skipsOn : isConstant ? 'fixed' : 'depends';
  const answers = right.answers || (left.answers && right.code === 'zero');
  return { code, constant: isConstant, answers, mayAbort };
}

function commandEnding(command: Command, shell: Shell, piped: boolean): Ending {
  const result = argvEnding(
    staticArgv(command),
    shell,
    piped || command.redirects.some((it) => it.type !== 'Redirect'),
  );
  if (!result.constant) return result;
  const readsProject = [...command.prefix, ...command.suffix].some((part) => {
    if (part.type === 'Word')
      return part.parts?.some((it) => it.type === 'Glob' || isDynamic(it.text, it.type));
    if (part.type === 'Assignment') return /[$`]/.test(part.text);
    if (part.type === 'HereDoc') return part.body.parts !== undefined;
    return part.operator === '<' || (part.target && staticValue(part.target).includes(UNKNOWN));
  });
  if (!readsProject) return result;
  return {
    ...result,
    constant: false,
    code: command.name && result.code !== 'fixed' ? result.code : 'depends',
  };
}

function isDynamic(text: string, type: string): boolean {
  return type !== 'SingleQuoted' && type !== 'AnsiCQuoted' && type !== 'Literal' && /[$`]|^[<>]\(/.test(text);
}

function argvEnding([word, ...args]: string[], shell: Shell, piped: boolean): Ending {
  if (word === undefined) return constant('zero');
  const program = /^\.{0,2}\/(?!(usr\/)?bin\/)/.test(word) ? word : programName(word);
  if (/^(true|:|echo|printf|sleep|pwd|export|date|whoami|seq)$/.test(program)) return constant('zero');
  if (program === 'false') return constant('nonzero');
  if (program === 'cd') return constant('zero');
  if (program === 'set') {
    shell.errexit ||= args.some((arg) => /^-[a-z]*e|^errexit$/.test(arg));
    shell.pipefail ||= args.includes('pipefail');
    return constant('zero');
  }
  if (program === 'exit') {
    const code = args[0] ?? '';
    return { ...(/^\d+$/.test(code) ? constant(Number(code) ? 'nonzero' : 'zero') : OPEN), exits: true };
  }
  const answers = ANSWERERS.has(program) || (program === 'git' && gitAnswers(args));
  if (program === 'test' || program === '[' || program === 'expr') {
    const onFiles = args.some((arg) => /^-([b-hkprstuwxGLNOS]|[no]t|ef)$/.test(arg));
    return { ...(onFiles ? OPEN : constant('fixed')), answers };
  }
  if (piped && FILTERS.has(program)) {
    const options = new Options(args, /^(head|tail|cut)$/.test(program) ? '-n -c -d -f' : '');
    const allowed =
      program === 'tr' ? 2 : Number(program.endsWith('grep') && !options.has('-e', '-f', '-r', '-R'));
    if (options.operands.length <= allowed && !options.has('-r', '-R'))
      return { ...constant('fixed'), answers };
  }
  if (/^(node|python[\d.]*|ruby|perl)$/.test(program) && /^(-[ce]|--eval)$/.test(args[0] ?? '')) {
    if ((args[1] ?? '').length < 500 && TRIVIAL_PROGRAM.test(args[1] ?? '')) return constant('fixed');
  }
  if (shell.depth > 8) return OPEN;
  const inner = { ...shell, depth: shell.depth + 1 };
  const script = program === 'eval' ? args.join(' ') : inlineScript(program, args)?.[0];
  if (script !== undefined) {
    const parsed = parseShell(script);
    if ('problem' in parsed) return OPEN;
    const flags = { errexit: args.some((arg) => /^-[a-z]*e/.test(arg)), pipefail: args.includes('pipefail') };
    return { ...ending(parsed.script.commands, { ...inner, ...flags }), exits: false, mayAbort: false };
  }
  const wrapped = unwrap(program, args);
  if (!wrapped) return { ...OPEN, answers };
  if (program === 'command' && wrapped.argv.length === 0) return { ...OPEN, answers: true };
  const result = argvEnding(wrapped.argv, inner, false);
  return program === 'xargs' ? { ...OPEN, answers: result.answers } : result;
}

function gitAnswers(args: string[]): boolean {
  const [command = '', ...rest] = gitOptions(args).operands;
  if (/^(grep|check-ignore|show-ref)$/.test(command)) return true;
  return (
    rest.some((arg) => /^--(exit-code|quiet|no-index|is-ancestor|get)$/.test(arg)) &&
    /^(diff|merge-base|config|rev-parse)/.test(command)
  );
}

function isConstantTest(test: TestExpression): boolean {
  if (test.type === 'TestLogical') return test.operands.every(isConstantTest);
  if (test.type === 'TestNot') return isConstantTest(test.operand);
  if (test.type === 'TestGroup') return isConstantTest(test.expression);
  if (test.type === 'TestUnary')
    return /^-[nz]$/.test(test.operator) && !staticValue(test.operand).includes(UNKNOWN);
  return (
    !/^-([no]t|ef)$/.test(test.operator) &&
    !(staticValue(test.left) + staticValue(test.right)).includes(UNKNOWN)
  );
}
