import {
  type AndOr,
  type Case,
  type Command,
  forEachChild,
  type If,
  type Statement,
  type SyntaxNode,
} from 'unbash';
import { MAX_COMMAND_CHARS, parseShell, type Unreadable } from '../parse.ts';
import { UNKNOWN } from '../words.ts';
import { assign, type RunningShell, runBuiltin } from './builtins.ts';
import { missingFile } from './conditions.ts';
import { expandFields, expandText, type Scope } from './expand.ts';
import { type Invocation, type Place, pathOf, TooComplex } from './invocation.ts';
import { launch } from './launch.ts';
import { withoutMarkers } from './paths.ts';
import { inputOf, redirectOutput } from './redirections.ts';
import { mergeBranches, type ShellState, settingOf, Trace } from './state.ts';

class Unparsable extends Error {}

/**
 * Follows a command as a shell would, without running anything, and lists every program that it could start.
 * Both sides of each condition are taken.
 *
 * @example
 * followCommand('cd src && for f in a b; do sudo rm $f; done', { cwd: '/app', env: {} });
 * // cd src, sudo rm a, rm a, sudo rm b, rm b: each with its folder
 */
export function followCommand(command: string, place: Place): Invocation[] | Unreadable {
  const trace = new Trace(place);
  const state: ShellState = {
    cwd: place.cwd,
    errexit: false,
    variables: new Map(),
    functions: new Map(),
    machine: 'local',
    optional: false,
    depth: 0,
  };
  try {
    runSource(
      withoutMarkers(command)
        .replaceAll('\r\n', '\n')
        .replace(/^\uFEFF/, ''),
      state,
      trace,
    );
    for (const trap of trace.traps.splice(0)) trap();
    return trace.invocations;
  } catch (error) {
    if (error instanceof Unparsable) return { problem: error.message };
    if (error instanceof TooComplex || error instanceof RangeError)
      return { problem: 'expands or nests too far' };
    throw error;
  }
}

/** Follows shell source, and gives what it would print. */
function runSource(source: string, state: ShellState, trace: Trace, stdin?: string): string {
  // Past the limit, the parser refuses at once, and names it.
  if (source.length <= MAX_COMMAND_CHARS) trace.spend(source.length * 4);
  const shell = parseShell(source);
  if ('problem' in shell) throw new Unparsable(shell.problem);
  return runList(shell.script.commands, state, trace, stdin);
}

function runList(statements: readonly Statement[], state: ShellState, trace: Trace, stdin?: string): string {
  let output = '';
  for (const { command, background } of statements) {
    output += run(command, background ? trace.fork(state) : state, trace, stdin);
    const handled = state.errexit || (command.type === 'AndOr' && command.operators.includes('||'));
    if (state.straying !== undefined && !handled) state.strayed = state.straying;
    state.straying = undefined;
  }
  return output;
}

function run(node: SyntaxNode, state: ShellState, trace: Trace, stdin?: string): string {
  trace.spend(0);
  switch (node.type) {
    case 'Command':
      return runCommand(node, state, trace, stdin);
    case 'CompoundList':
      return runList(node.commands, state, trace, stdin);
    case 'BraceGroup':
      return run(node.body, state, trace, stdin);
    case 'Subshell':
      return run(node.body, trace.fork(state), trace, stdin);
    case 'Pipeline': {
      const shellFor = () => (node.commands.length > 1 ? trace.fork(state) : state);
      return node.commands.reduce((input, stage) => run(stage, shellFor(), trace, input), stdin) ?? '';
    }
    case 'AndOr':
      return runChain(node, state, trace, stdin);
    case 'Redirected': {
      const output = run(node.command, state, trace, inputOf(node.redirects, shellOf(state, trace)) ?? stdin);
      return redirectOutput(node.redirects, { output, argv: ['{'] }, shellOf(state, trace));
    }
    case 'If':
    case 'Case':
      return runBranches(node, state, trace, stdin);
    case 'For':
    case 'Select': {
      const scope = scopeOf(state, trace);
      const values = node.wordlist?.flatMap((word) => expandFields(word, scope)) ??
        scope.lookup('@') ?? [UNKNOWN];
      const outputs = values.map((value) => {
        state.variables.set(node.name.value, [value]);
        return run(node.body, state, trace, stdin);
      });
      return outputs.join('');
    }
    case 'While': {
      const lines = stdin?.trim() ? stdin.trim().split('\n') : [undefined];
      return lines
        .map((line) => run(node.clause, state, trace, line) + run(node.body, state, trace))
        .join('');
    }
    case 'Function':
      state.functions.set(node.name.value, (caller, input) => run(node.body, caller, trace, input));
      return '';
    case 'Script':
      return runList(node.commands, trace.fork(state), trace);
    default:
      // Tests and arithmetic start nothing themselves, but may hold substitutions.
      forEachChild(node, (child) => run(child, state, trace));
      return '';
  }
}

function runChain({ commands, operators }: AndOr, state: ShellState, trace: Trace, stdin?: string): string {
  const { optional, missing } = state;
  const outputs = commands.map((part, index) => {
    state.optional = optional || operators[index - 1] === '||' || operators[index] === '||';
    // Further along a chain, a part may also run because the test before it did not.
    state.missing =
      (index === 1 && missingAfter(commands[0], operators[0] === '&&', state, trace)) || missing;
    return run(part, state, trace, stdin);
  });
  Object.assign(state, { optional, missing });
  return outputs.join('');
}

function runBranches(node: If | Case, state: ShellState, trace: Trace, stdin?: string): string {
  const arms = node.type === 'If' ? [node, ...node.elif] : [];
  for (const { clause } of arms) run(clause, state, trace, stdin);
  if (node.type === 'Case') expandText(node.word, scopeOf(state, trace));
  const bodies =
    node.type === 'If' ? [...arms.map((arm) => arm.then), node.else] : node.items.map((item) => item.body);
  const shells = bodies.map((_, index) => {
    const missing = missingAfter(arms[0]?.clause, index === 0, state, trace) ?? state.missing;
    return trace.fork(state, { optional: true, missing });
  });
  const outputs = bodies.map((body, index) => (body ? run(body, shells[index] ?? state, trace, stdin) : ''));
  mergeBranches(state, shells);
  return outputs.join('');
}

function missingAfter(test: SyntaxNode | undefined, succeeded: boolean, state: ShellState, trace: Trace) {
  const file = missingFile(test, succeeded, scopeOf(state, trace));
  return file && pathOf(state, file);
}

function runCommand(command: Command, state: ShellState, trace: Trace, piped?: string): string {
  const shell = shellOf(state, trace);
  const { scope } = shell;
  const env: string[] = [];
  for (const part of command.prefix) {
    if (part.type !== 'Assignment') continue;
    if (!command.name) assign(part, state, scope);
    else if (part.value.type === 'Word') env.push(`${part.name}=${expandText(part.value, scope)}`);
  }
  const argv = command.name ? expandFields(command.name, scope) : [];
  for (const arg of command.args) {
    if (arg.type === 'Assignment') assign(arg, state, scope);
    else for (const field of expandFields(arg, scope)) argv.push(field);
  }
  const stdin = inputOf(command.redirects, shell) ?? piped;
  const call = { ...settingOf(state), env, stdin, source: command };
  const output = argv.length === 0 ? '' : (runBuiltin(argv, stdin, shell) ?? launch(argv, call, shell));
  return redirectOutput(command.redirects, { output, argv }, shell);
}

function shellOf(state: ShellState, trace: Trace): RunningShell {
  return { state, trace, runSource, scope: scopeOf(state, trace) };
}

function scopeOf(state: ShellState, trace: Trace): Scope {
  return {
    lookup: (name) => trace.lookup(state, name),
    substitute: (script) => (script ? run(script, state, trace) : UNKNOWN),
    spend: (characters) => trace.spend(characters),
  };
}
