import { quote } from '../canonical.ts';
import { Options } from '../options.ts';
import type { RunningShell } from './builtins.ts';
import type { Delegate } from './delegates.ts';
import { type Call, InlineProgram } from './inline-program.ts';
import type { Invocation } from './invocation.ts';
import { isLiteral } from './paths.ts';

/** A call, with the program that it stands in. */
interface Site extends Call {
  program: InlineProgram;
}

/** A call that has a shell equivalent. `on` narrows it by receiver, for names that lists and sets have too. */
interface Equivalent {
  name: RegExp;
  on?: RegExp;
  commands(site: Site): Delegate['command'][];
}

const INTERPRETER = /^(python[\d.]*|node|nodejs|bun|deno|tsx|ruby|perl|php)$/;
const FILE_MODULE = /(^|\.)(os|shutil|fs|fsp|promises|Deno|File|FileUtils)$|^require\(|^$/;
const PROCESS_MODULE = /^(subprocess|sp|cp|child_process|require\(.*|)$/;

const EQUIVALENTS: Equivalent[] = [
  {
    name: /^(rmtree|remove_tree|rm_rf?|(rm|rmdir|remove|emptyDir|rimraf)Sync|rimraf)$/,
    commands: (site) => removals(site, '-r'),
  },
  { name: /^(unlink(Sync)?|rm_f)$/, commands: (site) => removals(site, '-f') },
  { name: /^(rm|remove|delete)$/, on: FILE_MODULE, commands: (site) => removals(site, '-r') },
  {
    name: /^(copy(2|file|File|FileSync)?|cpSync)$/,
    on: FILE_MODULE,
    commands: (site) => transfers(site, 'cp'),
  },
  { name: /^(move|replace|rename(Sync)?)$/, on: FILE_MODULE, commands: (site) => transfers(site, 'mv') },
  {
    name: /^((write|append)File(Sync)?|write_(text|bytes)|truncate(Sync)?|file_put_contents|open)$/,
    commands: writes,
  },
  {
    name: /^(system|[pP]open|exec(File|Sync|FileSync)|spawn(Sync)?|check_(call|output)|getoutput|shell_exec)$/,
    commands: starts,
  },
  { name: /^(run|call|exec)$/, on: PROCESS_MODULE, commands: starts },
  { name: /^(execute(script)?|query)$/, commands: queries },
  { name: /^(flush([aA]ll|[dD]b))$/, commands: ({ name }) => [['redis-cli', name]] },
  { name: /^(drop_database|dropDatabase)$/, commands: () => [['mongosh', '--eval', 'db.dropDatabase()']] },
];

/** The shell commands that do what the plain calls in a Python, Node, Ruby, Perl or PHP program would. */
export function inlineCode(
  invocation: Invocation,
  written: (file?: string) => string | undefined,
  { state, trace }: RunningShell,
): Delegate[] {
  const source = INTERPRETER.test(invocation.program) ? sourceOf(invocation, written) : undefined;
  if (source === undefined) return [];
  const home = trace.lookup(state, 'HOME')?.[0] ?? '/home/user';
  const program = new InlineProgram(
    source,
    /^(python|ruby|perl)/.test(invocation.program) ? '#' : '//',
    home,
    (work) => trace.spend(work),
  );
  return EQUIVALENTS.flatMap(({ name, on, commands }) =>
    program
      .calls(name)
      .flatMap((call) => (on && !on.test(call.receiver) ? [] : commands({ ...call, program }))),
  ).map((command) => ({ command, stdin: undefined }));
}

function sourceOf({ program, args, stdin }: Invocation, written: (file?: string) => string | undefined) {
  const flags = program.startsWith('python') ? '-c' : program === 'php' ? '-r' : '-e -E -p --eval --print';
  const options = new Options(args, `${flags} -m -M -W -X`, true);
  const [first, second] = options.operands;
  if (options.has('-m')) return undefined;
  if (first === 'eval') return second;
  return (
    options.value(...flags.split(' ')) ?? (first === undefined || first === '-' ? stdin : written(first))
  );
}

/** The paths that a call acts on: its first argument, or the `Path` that it is a method of. */
function pathsOf({ program, name, receiver, args: [first] }: Site): string[] {
  return program.values(
    first && !first.startsWith('missing_ok') && !/_(text|bytes)$/.test(name) ? first : receiver,
  );
}

function removals(site: Site, option: string): string[][] {
  return pathsOf(site).map((path) => ['rm', option, '--', path]);
}

function transfers({ program, args }: Site, tool: string): string[][] {
  const [from, to] = args.map((arg) => program.values(arg)[0]);
  return from && to ? [[tool, '--', from, to]] : [];
}

function modeOf({ program, name, args }: Site): string {
  if (name === 'open') return program.values(args[1])[0]?.[0] ?? 'r';
  return name.startsWith('read') ? 'r' : name.startsWith('append') ? 'a' : 'w';
}

const READS = /^(open|read_(text|bytes)|readFile(Sync)?)$/;

/** Writing back a file that the program has read is an edit, which appending stands for. */
function writes(site: Site): string[] {
  const { program } = site;
  const mode = modeOf(site);
  const paths = mode === 'w' || mode === 'a' ? pathsOf(site).filter(isLiteral) : [];
  if (paths.length === 0) return [];
  const read = program
    .calls(READS)
    .flatMap((call) => (modeOf({ ...call, program }) === 'r' ? pathsOf({ ...call, program }) : []));
  return paths.map(
    (path) => `${site.name} ${mode === 'a' || read.includes(path) ? '>>' : '>'} ${quote(path)}`,
  );
}

function starts({ program, args: [first = '', second = ''] }: Site): Delegate['command'][] {
  const words = [...program.words(first), ...(second[0] === '[' ? program.words(second) : [])];
  return [words.length === 1 && first[0] !== '[' ? words.join('') : words];
}

const CONNECTS = /^connect$/;

function queries({ program, args }: Site): string[][] {
  const local = program.calls(CONNECTS).find(({ receiver }) => receiver === 'sqlite3');
  if (!local && !program.mentions(/psycopg|mysql|\bpg\b/)) return [];
  const client = local ? ['sqlite3', program.values(local.args[0])[0] ?? ':memory:'] : ['psql', '-c'];
  return program.values(args[0]).map((statement) => [...client, statement]);
}
