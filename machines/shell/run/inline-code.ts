import { quote } from '../canonical.ts';
import { Options } from '../options.ts';
import { UNKNOWN } from '../words.ts';
import type { Delegate } from './delegates.ts';
import { InlineProgram } from './inline-program.ts';
import type { Invocation } from './invocation.ts';
import { GLOB } from './paths.ts';

const INTERPRETER = /^(python[\d.]*|node|nodejs|bun|deno|tsx|ruby|perl|php)$/;
/** Most programs fail this test, and are read no further. */
const HINT =
  /rm|remove|unlink|system|exec|spawn|popen|subprocess|open|write|appendFile|truncate|query|flush|drop/i;
const MAX_CALLS = 500;

const REMOVES_TREE =
  /^(rmtree|remove_tree|rm_rf|rm_r|rmSync|rmdirSync|removeSync|emptyDirSync|rimraf|rimrafSync)$/;
const REMOVES_FILE = /^(unlink|unlinkSync|rm_f)$/;
const STARTS =
  /^(system|popen|Popen|execSync|execFileSync|spawnSync|execFile|spawn|check_call|check_output|getoutput|shell_exec)$/;
const WRITES = /^((write|append)File(Sync)?|write_text|write_bytes|truncate|truncateSync|file_put_contents)$/;

/** The shell commands that do what the plain calls in a Python, Node, Ruby, Perl or PHP program would. */
export function inlineCode(
  invocation: Invocation,
  written: (file?: string) => string | undefined,
  home: string,
): Delegate[] {
  const source = INTERPRETER.test(invocation.program) ? sourceOf(invocation, written) : undefined;
  if (source === undefined || !HINT.test(source)) return [];
  const program = new InlineProgram(
    source,
    /^(python|ruby|perl)/.test(invocation.program) ? '#' : '//',
    home,
  );
  const calls = program.calls(MAX_CALLS);
  const reads = calls.flatMap(({ name, receiver, args }) => {
    if (/^read_(text|bytes)$/.test(name)) return program.values(receiver);
    const opens = name === 'open' && !/^[wa]/.test(program.values(args[1])[0] ?? '');
    return opens || /^readFile/.test(name) ? program.values(args[0]) : [];
  });
  const database = calls.flatMap(({ name, receiver, args }) =>
    name === 'connect' && receiver === 'sqlite3' ? [program.values(args[0])[0] ?? ':memory:'] : [],
  )[0];

  return calls.flatMap(({ name, receiver, args }): Delegate[] => {
    const subject = args[0] && !/^missing_ok/.test(args[0]) && !/^write_/.test(name) ? args[0] : receiver;
    const paths = () => program.values(subject);
    const onFiles = /(^|\.)(os|fs|fsp|promises|Deno|File|FileUtils)$|^require\(/.test(receiver);
    if (REMOVES_TREE.test(name) || (onFiles && name === 'rm'))
      return paths().map((path) => ({ command: ['rm', '-r', '--', path] }));
    if (REMOVES_FILE.test(name) || (onFiles && /^(remove|delete)$/.test(name)))
      return paths().map((path) => ({ command: ['rm', '--', path] }));
    if (WRITES.test(name) || (name === 'open' && /^[wa]/.test(program.values(args[1])[0] ?? ''))) {
      // Writing back a file that the program has read is an edit.
      const appends =
        name.startsWith('append') || (name === 'open' && program.values(args[1])[0]?.[0] === 'a');
      const literal = paths().filter((path) => !path.includes(GLOB) && !path.includes(UNKNOWN));
      return literal.map((path) => ({
        command: `inline-code ${appends || reads.includes(path) ? '>>' : '>'} ${quote(path)}`,
      }));
    }
    if (
      STARTS.test(name) ||
      (/^(run|call|exec)$/.test(name) && /^(subprocess|sp|cp|child_process|require\(.*)$/.test(receiver))
    ) {
      const words = args
        .slice(0, 2)
        .flatMap((arg, index) => (index === 0 || arg[0] === '[' ? program.words(arg) : []));
      return [{ command: words.length === 1 && args[0]?.[0] !== '[' ? (words[0] ?? '') : words }];
    }
    if (/^(execute|executescript|query)$/.test(name) && (database || /psycopg|mysql|\bpg\b/.test(source))) {
      const client = database ? ['sqlite3', database] : ['psql', '-c'];
      return program.values(args[0]).map((statement) => ({ command: [...client, statement] }));
    }
    if (/^flush(all|db)$/i.test(name)) return [{ command: ['redis-cli', name] }];
    return name === 'drop_database' ? [{ command: ['mongosh', '--eval', 'db.dropDatabase()'] }] : [];
  });
}

function sourceOf({ program, args, stdin }: Invocation, written: (file?: string) => string | undefined) {
  const flags = program.startsWith('python') ? '-c' : program === 'php' ? '-r' : '-e -E -p --eval --print';
  const options = new Options(args, `${flags} -m -W -X`, true);
  const [first, second] = options.operands;
  if (options.has('-m')) return undefined;
  if (first === 'eval') return second;
  return (
    options.value(...flags.split(' ')) ?? (first === undefined || first === '-' ? stdin : written(first))
  );
}
