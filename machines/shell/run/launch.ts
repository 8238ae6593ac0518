import { findActionEnd } from '../read-only.ts';
import { programName, UNKNOWN } from '../words.ts';
import { isShell, shellOptions, unwrap, type Wrapped } from '../wrappers.ts';
import type { RunningShell } from './builtins.ts';
import { delegated } from './delegates.ts';
import { inlineCode } from './inline-code.ts';
import { type Invocation, pathOf } from './invocation.ts';
import { predictOutput } from './output.ts';
import { GLOB, listingWord, withoutSlash } from './paths.ts';

type Call = Omit<Invocation, 'program' | 'spelling' | 'args'>;

/** Stands for the folder in which a command starts on another machine. */
const REMOTE_FOLDER = '/remote';

/** Records a program and whatever it starts in turn, and gives what it would print. */
export function launch([spelling, ...args]: string[], call: Call, shell: RunningShell): string {
  if (spelling === undefined) return '';
  const invocation: Invocation = { ...call, program: programName(spelling), spelling, args };
  shell.trace.spend(
    args.reduce((sum, arg) => sum + arg.length + 10, call.cwd.length + (call.stdin?.length ?? 0)),
  );
  shell.trace.record(invocation, shell.state);
  return new Launched(invocation, shell).follow();
}

/** A program that may start others. Each method gives what would be printed. */
class Launched {
  readonly #invocation: Invocation;
  readonly #shell: RunningShell;

  constructor(invocation: Invocation, shell: RunningShell) {
    this.#invocation = invocation;
    this.#shell = shell;
  }

  follow(): string {
    const { program, spelling, args, stdin } = this.#invocation;
    const { state, trace, runSource } = this.#shell;
    if (program === 'eval') return runSource(args.join(' ').replaceAll(GLOB, ''), state, trace, stdin);
    if (program === 'source' || program === '.')
      return this.#script(this.#written(args[0]) ?? '', args.slice(1));
    if (isShell(program)) return this.#innerShell();
    const script = spelling.includes('/') ? this.#written(spelling) : undefined;
    if (script !== undefined && !/^#!.*(python|node|ruby|perl)/.test(script))
      return this.#script(script, args);
    const wrapped = unwrap(program, args);
    const output =
      program === 'find' ? this.#findActions() : wrapped ? this.#wrapper(wrapped) : this.#delegates();
    return output ?? predictOutput(this.#invocation, trace);
  }

  #innerShell(): string {
    const { args, stdin } = this.#invocation;
    const options = shellOptions(args);
    const [first, ...rest] = options.operands;
    if (options.has('-n')) return '';
    if (options.has('-c')) return this.#script(first ?? '', rest.slice(1));
    if (first !== undefined && first !== '-' && !options.has('-s'))
      return this.#script(this.#written(first) ?? '', rest);
    return this.#script(stdin ?? '', options.operands, { stdin: undefined });
  }

  #wrapper({ argv, options, assignments }: Wrapped): string | undefined {
    const { program, env } = this.#invocation;
    if (program === 'xargs') return this.#xargs(argv, options.value('-I', '-J', '--replace'));
    const folder = options.value(
      '--chdir',
      ...(program === 'env' ? ['-C'] : program === 'sudo' ? ['-D'] : []),
    );
    const changes = {
      env: [...env, ...assignments],
      cwd: withoutSlash(pathOf(this.#invocation, folder ?? '.')),
    };
    const split = program === 'env' ? options.value('-S', '--split-string') : undefined;
    if (split !== undefined) return this.#script([split, ...argv].join(' '), [], changes);
    // As in `flock FILE -c SCRIPT`.
    if (argv[0] === '-c') return this.#script(argv[1] ?? '');
    if (argv.length > 0) return this.#start(argv, changes);
    return program === 'sudo' && options.has('-s', '-i') ? this.#start(['sh'], changes) : undefined;
  }

  #xargs(argv: string[], placeholder = argv.includes('{}') ? '{}' : undefined): string {
    const items = (this.#invocation.stdin ?? UNKNOWN).split(placeholder ? '\n' : /\s+/).filter(Boolean);
    const start = (command: string[]) => this.#start(command, { stdin: undefined });
    if (!placeholder) return start((argv.length > 0 ? argv : ['echo']).concat(items));
    return items.map((item) => start(argv.map((arg) => arg.split(placeholder).join(item)))).join('');
  }

  /** Follows each `-delete` and `-exec`, with a listing of what reaches it in place of `{}`. */
  #findActions(): string | undefined {
    const { args, cwd } = this.#invocation;
    let output = '';
    for (let index = 0; index < args.length; index++) {
      const deletes = args[index] === '-delete';
      if (!deletes && !/^-(exec|ok)(dir)?$/.test(args[index] ?? '')) continue;
      const end = deletes ? index : findActionEnd(args, index);
      const marked = [...args.slice(0, index), '-selected', ...args.slice(end + 1)];
      const found = listingWord({ cwd, program: 'find', args: marked, filters: [] });
      this.#shell.trace.spend(found.length);
      const action = deletes ? ['rm', '{}'] : args.slice(index + 1, end);
      output += this.#start(action.map((word) => word.split('{}').join(found)));
      index = end;
    }
    return output || undefined;
  }

  #delegates(): undefined {
    const outer = this.#invocation;
    const inline = inlineCode(outer, (file) => this.#written(file), this.#shell);
    for (const inner of [...delegated(outer), ...inline]) {
      const machine = outer.machine === 'local' ? (inner.machine ?? 'local') : outer.machine;
      const cwd = machine === outer.machine ? withoutSlash(pathOf(outer, inner.cwd ?? '.')) : REMOTE_FOLDER;
      const changes = { machine, cwd, ...('stdin' in inner && { stdin: inner.stdin }) };
      if (typeof inner.command === 'string') this.#script(inner.command, [], changes);
      else this.#start(inner.command, changes);
    }
  }

  #start(argv: string[], changes?: Partial<Call>): string {
    const { state, trace } = this.#shell;
    return launch(argv, { ...this.#invocation, ...changes }, { ...this.#shell, state: trace.fork(state) });
  }

  /** Follows source in a new shell. */
  #script(source: string, positional: string[] = [], changes?: Partial<Call>): string {
    const { state, trace, runSource } = this.#shell;
    const { cwd, machine, env, stdin } = { ...this.#invocation, ...changes };
    const inner = trace.fork(state, { cwd, machine });
    if (machine !== this.#invocation.machine) inner.variables.clear();
    if (cwd !== state.cwd) inner.strayed = undefined;
    for (const [name = '', ...value] of env.map((each) => each.split('=')))
      inner.variables.set(name, [value.join('=')]);
    inner.variables.set('@', positional.length > 0 ? positional : [UNKNOWN]);
    return runSource(source.replaceAll(GLOB, ''), inner, trace, stdin);
  }

  /** What the command itself has written to a file. */
  #written(file: string | undefined): string | undefined {
    return file === undefined ? undefined : this.#shell.trace.written.get(pathOf(this.#invocation, file));
  }
}
