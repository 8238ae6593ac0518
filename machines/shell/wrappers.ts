import { Options } from './options.ts';

/** What a wrapper runs, and how it was asked to. */
export interface Wrapped {
  argv: string[];
  /** `NAME=value` words given to the wrapper. */
  assignments: string[];
  options: Options;
}

/** Programs that run their operands as a command: options that take a value, and operands to skip. */
const WRAPPERS = new Map<string, [valued: string, skip?: number]>([
  ['builtin', ['']],
  ['busybox', ['']],
  ['caffeinate', ['-t -w']],
  ['chronic', ['']],
  ['chrt', ['', 1]],
  ['command', ['']],
  ['doas', ['-u -C']],
  ['env', ['-u -C -S --unset --chdir --split-string']],
  ['exec', ['-a']],
  ['flock', ['-w -E --timeout', 1]],
  ['gtimeout', ['-s -k --signal --kill-after', 1]],
  ['ionice', ['-c -n --class --classdata']],
  ['nice', ['-n --adjustment']],
  ['nohup', ['']],
  ['pkexec', ['--user']],
  ['setsid', ['']],
  ['stdbuf', ['-i -o -e']],
  ['strace', ['-e -o -p -s']],
  ['sudo', ['-u -g -h -p -C -D -R -T -U --user --group --host --prompt --chdir']],
  ['taskset', ['', 1]],
  ['time', ['-f -o --format --output']],
  ['timeout', ['-s -k --signal --kill-after', 1]],
  ['unbuffer', ['']],
  ['xargs', ['-a -d -E -I -J -L -n -P -s --arg-file --delimiter --max-args --max-procs --max-chars']],
]);

/** Looks through one wrapper such as `sudo -u dev`, `env A=1` or `timeout 5`. */
export function unwrap(program: string, args: readonly string[]): Wrapped | undefined {
  const wrapper = WRAPPERS.get(program);
  if (!wrapper) return undefined;
  const options = new Options(args, wrapper[0], true);
  if (program === 'command' && options.has('-v', '-V')) return { argv: [], assignments: [], options };
  const words = options.operands.slice(wrapper[1] ?? 0);
  const start = words.findIndex((word) => !/^(\w+=|-$)/.test(word));
  const count = start < 0 ? words.length : start;
  return { argv: words.slice(count), assignments: words.slice(0, count), options };
}

/** The script of `sh -c SCRIPT` and its like, and the arguments after it. */
export function inlineScript(program: string, args: readonly string[]): string[] | undefined {
  if (!isShell(program)) return undefined;
  const options = shellOptions(args);
  return options.has('-c') ? options.operands : undefined;
}

/** Whether a program is a shell whose language is close enough to Bash. */
export function isShell(program: string): boolean {
  return /^(ba|da|z|k|a|fi)?sh$/.test(program);
}

/** A shell's own options. Its operands are the script and the script's arguments. */
export function shellOptions(args: readonly string[]): Options {
  return new Options(args, '-o -O --rcfile --init-file', true);
}
