import { findActionEnd } from '../read-only.ts';
import { programName, UNKNOWN } from '../words.ts';
import { isShell, shellOptions, unwrap } from '../wrappers.ts';
import type { RunningShell } from './builtins.ts';
import { delegated } from './delegates.ts';
import { inlineCode } from './inline-code.ts';
import { type Invocation, pathOf } from './invocation.ts';
import { predictOutput } from './output.ts';
import { isLiteral, listingWord, plainText, withoutSlash } from './paths.ts';

type Call = Omit<Invocation, 'program' | 'spelling' | 'args'>;

/** Records a program and whatever it starts in turn, and gives what it would print. */
export function launch([spelling, ...args]: string[], call: Call, shell: RunningShell): string {
  if (spelling === undefined) return '';
  const { trace, state } = shell;
  const program = programName(spelling);
  const invocation: Invocation = { ...call, program, spelling, args };
  trace.spend(args.length * 10);
  trace.record(invocation, state);

  const start = (argv: string[], changes?: Partial<Call>) =>
    launch(argv, { ...call, ...changes }, { ...shell, state: trace.fork(state) });
  const script = (source: string, positional: string[] = [], changes?: Partial<Call>) => {
    const { cwd, machine, env, stdin } = { ...call, ...changes };
    const inner = trace.fork(state, {
      cwd,
      machine,
      ...(machine !== call.machine && { variables: new Map() }),
    });
    if (cwd !== state.cwd) inner.strayed = undefined;
    for (const [name = '', ...value] of env.map((each) => each.split('=')))
      inner.variables.set(name, [value.join('=')]);
    inner.variables.set('@', positional.length > 0 ? positional : [UNKNOWN]);
    return shell.runSource(asSource(source, inner.variables), inner, trace, stdin);
  };
  const written = (file: string | undefined) =>
    file === undefined ? undefined : trace.written.get(pathOf(call, file));

  if (program === 'eval')
    return shell.runSource(asSource(args.join(' '), state.variables), state, trace, call.stdin);
  if (program === 'source' || program === '.') return script(written(args[0]) ?? '', args.slice(1));
  if (isShell(program)) {
    const options = shellOptions(args);
    const [first, ...rest] = options.operands;
    if (options.has('-n')) return '';
    if (options.has('-c')) return script(first ?? '', rest.slice(1));
    if (first !== undefined && first !== '-' && !options.has('-s')) return script(written(first) ?? '', rest);
    return script(call.stdin ?? '', options.operands, { stdin: undefined });
  }
  const ownScript = spelling.includes('/') ? written(spelling) : undefined;
  if (ownScript !== undefined && !/^#!.*(python|node|ruby|perl)/.test(ownScript))
    return script(ownScript, args);
  if (program === 'find') return followFind(invocation, start) || predictOutput(invocation, trace);

  const wrapped = unwrap(program, args);
  if (wrapped) {
    const { argv, options, assignments } = wrapped;
    if (program === 'xargs')
      return withItems(argv, call.stdin, options.value('-I', '-J', '--replace'))
        .map((each) => start(each, { stdin: undefined }))
        .join('');
    const folder = /^(env|sudo)$/.test(program)
      ? options.value(program === 'env' ? '-C' : '-D', '--chdir')
      : undefined;
    const changes = { env: [...call.env, ...assignments], cwd: withoutSlash(pathOf(call, folder ?? '.')) };
    const split = program === 'env' ? options.value('-S', '--split-string') : undefined;
    if (split !== undefined) return script([split, ...argv].join(' '), [], changes);
    if (argv[0] === '-c') return script(argv[1] ?? '');
    return start(argv.length === 0 && options.has('-s', '-i') && program === 'sudo' ? ['sh'] : argv, changes);
  }

  const home = trace.lookup(state, 'HOME')?.[0] ?? '/home/user';
  for (const inner of [...delegated(invocation), ...inlineCode(invocation, written, home)]) {
    const machine = call.machine === 'local' ? (inner.machine ?? 'local') : call.machine;
    const cwd = machine === call.machine ? withoutSlash(pathOf(call, inner.cwd ?? '.')) : '/remote';
    const changes = { machine, cwd, ...('stdin' in inner && { stdin: inner.stdin }) };
    if (typeof inner.command === 'string') script(inner.command, [], changes);
    else start(inner.command, changes);
  }
  return predictOutput(invocation, trace);
}

/** Text that is about to be parsed again. A listing in it travels through a variable, so that quotes can't break it. */
function asSource(text: string, variables: Map<string, string[]>): string {
  if (isLiteral(text)) return text;
  const pieces = text.split('\x02');
  const withVariables = pieces.map((piece, index) => {
    if (index % 2 === 0) return piece;
    variables.set(`_listing${index}`, [`\x02${piece}\x02`]);
    return `\${_listing${index}}`;
  });
  return plainText(withVariables.join(''));
}

/** The commands that `xargs` builds from its input. */
function withItems(argv: string[], stdin: string | undefined, placeholder: string | undefined): string[][] {
  const items = (stdin ?? UNKNOWN).split(placeholder ? '\n' : /\s+/).filter(Boolean);
  const mark = placeholder ?? (argv.includes('{}') ? '{}' : undefined);
  if (argv.length === 0) return [['echo', ...items]];
  return mark ? items.map((item) => argv.map((arg) => arg.split(mark).join(item))) : [argv.concat(items)];
}

/** Follows each `-delete` and `-exec`, with a listing of what reaches it in place of `{}`. */
function followFind({ args, cwd }: Invocation, start: (argv: string[]) => string): string {
  let output = '';
  for (let index = 0; index < args.length; index++) {
    const deletes = args[index] === '-delete';
    if (!deletes && !/^-(exec|ok)(dir)?$/.test(args[index] ?? '')) continue;
    const end = deletes ? index : findActionEnd(args, index);
    const before = [...args.slice(0, index), '-selected', ...args.slice(end + 1)];
    const found = listingWord({ cwd, program: 'find', args: before, filters: [] });
    const action = deletes ? ['rm', '{}'] : args.slice(index + 1, end);
    output += start(action.map((word) => word.split('{}').join(found)));
    index = end;
  }
  return output;
}
