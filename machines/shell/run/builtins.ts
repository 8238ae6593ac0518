import type { Assignment } from 'unbash';
import { Options } from '../options.ts';
import { UNKNOWN } from '../words.ts';
import { expandFields, expandText, type Scope } from './expand.ts';
import { pathOf, TooComplex } from './invocation.ts';
import { isLiteral, MAX_PATH, withoutSlash } from './paths.ts';
import type { ShellState, Trace } from './state.ts';

/** A shell in the middle of a command. */
export interface RunningShell {
  state: ShellState;
  trace: Trace;
  scope: Scope;
  /** Follows more source, and gives what it would print. */
  runSource(source: string, state: ShellState, trace: Trace, stdin?: string): string;
}

/** The folders that `pushd` has left, kept as a variable so that subshells get their own. */
const FOLDER_STACK = 'DIRSTACK';

/** Follows a function, or a builtin that changes the shell itself. Gives nothing for any other program. */
export function runBuiltin([name = '', ...args]: string[], stdin: string | undefined, shell: RunningShell) {
  const { state, trace, runSource } = shell;
  const body = state.functions.get(name);
  if (body) {
    const inner = trace.fork(state);
    // One pass shows all that a recursive function does.
    inner.functions.set(name, () => '');
    inner.variables.set('@', args);
    const output = body(inner, stdin);
    for (const [variable, value] of inner.variables)
      if (variable !== '@') state.variables.set(variable, value);
    state.cwd = inner.cwd;
    return output;
  }
  switch (name) {
    case 'pushd':
      state.variables.set(FOLDER_STACK, [state.cwd, ...(state.variables.get(FOLDER_STACK) ?? [])]);
      return changeFolder(args, shell);
    case 'popd': {
      const [top = state.cwd, ...rest] = state.variables.get(FOLDER_STACK) ?? [];
      state.variables.set(FOLDER_STACK, rest);
      return changeFolder([top], shell);
    }
    case 'cd':
      return changeFolder(args, shell);
    case 'set':
      state.errexit ||= args.some((arg) => /^-[a-z]*e|^errexit$/.test(arg));
      if (args[0] === '--') state.variables.set('@', args.slice(1));
      return '';
    case 'shift':
      state.variables.set('@', state.variables.get('@')?.slice(Number(args[0] ?? 1)) ?? [UNKNOWN]);
      return '';
    case 'unset':
      for (const variable of args) state.variables.set(variable, ['']);
      return '';
    case 'read':
    case 'mapfile':
    case 'readarray': {
      const lines = stdin?.trim().split('\n') ?? [UNKNOWN];
      const variables = new Options(args, `-d -n -p -u${name === 'read' ? ' -t' : ''}`).operands;
      const value = variables.length > 1 ? [UNKNOWN] : name === 'read' ? lines.slice(0, 1) : lines;
      for (const variable of variables) state.variables.set(variable, value);
      return '';
    }
    case 'trap':
      trace.traps.push(() => runSource(new Options(args).operands[0] ?? '', state, trace));
      return '';
    default:
      return undefined;
  }
}

function changeFolder(args: string[], { state, trace }: RunningShell): string {
  const named = new Options(args).operands[0];
  const variable = named === undefined ? 'HOME' : named === '-' ? 'OLDPWD' : undefined;
  const target = variable ? (trace.lookup(state, variable)?.[0] ?? UNKNOWN) : (named ?? '');
  const folder = withoutSlash(pathOf(state, target));
  if (folder.length > MAX_PATH) throw new TooComplex();
  // An earlier program may have made the folder. Otherwise `cd typo; rm -rf *` empties the folder it started in.
  const nothingRan = trace.invocations.every(({ program }) => /^(echo|ls|pwd|rm|cat)$/.test(program));
  const fails = state.machine === 'local' && isLiteral(folder) && trace.place.isFolder?.(folder) === false;
  state.straying = fails && nothingRan ? (state.strayed ?? state.cwd) : undefined;
  state.strayed = undefined;
  state.variables.set('OLDPWD', [state.cwd]);
  state.cwd = folder;
  return '';
}

/** Follows `NAME=value`, `NAME+=value` or `NAME=(a b)`. */
export function assign({ name, value, append, index }: Assignment, state: ShellState, scope: Scope): void {
  const before = append || index ? (scope.lookup(name) ?? []) : [];
  if (value.type === 'ArrayValue') {
    scope.spend(before.length);
    state.variables.set(
      name,
      before.concat(value.elements.flatMap((element) => expandFields(element, scope))),
    );
  } else if (index) state.variables.set(name, [...before, expandText(value, scope)]);
  else state.variables.set(name, [(before[0] ?? '') + expandText(value, scope)]);
}
