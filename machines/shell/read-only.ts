import type { Command } from 'unbash';
import { names, Options } from './options.ts';
import { parseShell } from './parse.ts';
import { gitOnlyReads } from './read-only-git.ts';
import { awkOnlyReads, sedOnlyReads } from './read-only-scripts.ts';
import { isSink, programName, staticArgv, UNKNOWN, writesFile } from './words.ts';
import { inlineScript, unwrap } from './wrappers.ts';

/** Programs with no option that writes a file or runs another program. */
const READERS = names(`
  : [ b2sum basename break cat cd cksum cmp column comm continue cut df diff dir dirname dirs du echo egrep
  exit expand expr false fgrep fmt fold free getconf getent grep groups head hexdump id jobs join jq locale
  ls lsblk lscpu lsof md5 md5sum nl nproc od paste pgrep pidof popd printenv ps pushd pwd readlink realpath
  return rev seq sha1sum sha256sum sha512sum shasum shift sleep stat strings tac tail test tr true tty type
  uname unexpand uptime wait wc whereis which whoami zcat zgrep`);

/** Variables that change how a reader prints, and never what it runs. */
const HARMLESS_VARIABLE =
  /^(LC_\w+|LANG|LANGUAGE|TZ|COLUMNS|LINES|TERM|NO_COLOR|FORCE_COLOR|CLICOLOR\w*|GREP_COLORS?|IFS|CI|GIT_OPTIONAL_LOCKS)=|^(GIT_)?PAGER=(cat)?$/;
/** Variables that may already be exported, and that choose what a later reader runs or writes. */
const POTENT_VARIABLE =
  /^(PATH|HOME|ENV|BASH\w*|SHELL\w*|PS4|LD_\w+|DYLD_\w+|GIT_\w+|\w*PAGER|LESS\w*|XDG_\w+|RIPGREP\w+|NODE_\w+|PYTHON\w+|AWK\w+)\b/;
const SYSTEM_PROGRAM = /^(\/usr(\/local)?|\/opt\/homebrew)?\/s?bin\/[^/]+$/;
const VERSIONED =
  /^(node|npm|pnpm|yarn|bun|deno|python[\d.]*|pip3?|pytest|ruby|java|gcc|cargo|rustc|tsc|make|docker)$/;
const MAX_NESTING = 8;

type Check = (args: string[]) => boolean;
const without =
  (pattern: RegExp): Check =>
  (args) =>
    !args.some((arg) => pattern.test(arg));
const subcommand =
  (pattern: RegExp): Check =>
  (args) =>
    pattern.test(args.join(' '));
const operandsAtMost =
  (count: number, valued: string): Check =>
  (args) =>
    new Options(args, valued).operands.length <= count && !args.some((arg) => /[*?[{]/.test(arg));
const pip = subcommand(/^(list|show|freeze|check)\b(?!.* --(log|python))/);
const python: Check = (args) => args[0] === '-m' && args[1] === 'pip' && pip(args.slice(2));

/** Programs that only read, unless their arguments say otherwise. */
const CHECKED = new Map<string, Check>([
  ['ag', without(/^--pager/)],
  ['awk', awkOnlyReads],
  ['base64', without(/^(-[a-z]*o|--o)/i)],
  [
    'date',
    (args) =>
      args.every((arg, at) => /^(\+|-[uRIdr]|--(utc|iso|rfc|date))/.test(arg) || args[at - 1] === '-d'),
  ],
  ['docker', subcommand(/^(compose )?(ps|images|logs|inspect|version|info)( |$)/)],
  ['fd', without(/^(-[a-z]*x|--exec)/i)],
  ['file', without(/^(-[a-zA-Z]*C|--co)/)],
  ['gawk', awkOnlyReads],
  ['gh', subcommand(/^(pr|issue|run|repo|release) (view|list|diff|status|checks)( |$)/)],
  ['git', gitOnlyReads],
  ['go', subcommand(/^(version$|env(?!.* -[wu]))/)],
  ['hostname', (args) => args.length === 0],
  ['kubectl', subcommand(/^(get|describe|logs|version|top|explain)( |$)/)],
  ['npm', subcommand(/^(ls|list|view|explain|why|outdated|root|prefix)( |$)/)],
  ['pip', pip],
  ['pip3', pip],
  ['printf', (args) => !args[0]?.startsWith('-v')],
  ['python', python],
  ['python3', python],
  ['read', without(POTENT_VARIABLE)],
  ['rg', without(/^--(pre|hostname-bin)(=|$)/)],
  ['sed', sedOnlyReads],
  ['set', without(/^-[a-z]*[ak]|allexport|keyword/)],
  ['sort', without(/^(-[a-zA-Z]*o|--o|--co)/)],
  ['tee', (args) => new Options(args).operands.every(isSink)],
  ['tree', without(/^-[a-zA-Z]*[oR]/)],
  ['uniq', operandsAtMost(1, '-f -s -w')],
  ['unzip', subcommand(/^-[lpt] [^-]\S*( [^-]\S*)*$/)],
  ['tar', subcommand(/^-?[zjJv]*t[zjJv]*f [^-][^\s:]*$/)],
  ['xxd', operandsAtMost(1, '-l -s -c -g')],
]);

/** Whether a simple command provably changes nothing, leaving aside its redirections and substitutions. */
export function commandOnlyReads(command: Command, depth = 0): boolean {
  for (const part of command.prefix) {
    if (part.type !== 'Assignment' || HARMLESS_VARIABLE.test(part.text)) continue;
    if (command.name || POTENT_VARIABLE.test(part.name)) return false;
  }
  return argvOnlyReads(staticArgv(command), depth);
}

/** As {@link commandOnlyReads}, for a program and its arguments. */
export function argvOnlyReads([word, ...args]: string[], depth: number): boolean {
  if (word === undefined) return true;
  if (depth > MAX_NESTING || (word.includes('/') && !SYSTEM_PROGRAM.test(word))) return false;
  const program = programName(word);
  if (READERS.has(program)) return true;
  if (args.length === 1 && args[0] === '--version' && VERSIONED.test(program)) return true;
  // An expansion could turn out to be any option.
  if (program !== 'printf' && program !== 'xargs' && args.some(mayBeAnyOption)) {
    if (CHECKED.has(program) || program === 'find') return false;
  }
  if (program === 'find') return findOnlyReads(args, depth);
  if (program === 'export') return args.every((arg) => HARMLESS_VARIABLE.test(arg));
  const check = CHECKED.get(program);
  if (check) return check(args);

  const script = inlineScript(program, args)?.[0];
  if (script !== undefined) return scriptOnlyReads(script, depth + 1);
  const wrapped = unwrap(program, args);
  if (!wrapped || !/^(env|time|g?timeout|nice|command|builtin|stdbuf|xargs)$/.test(program)) return false;
  if (program !== 'stdbuf' && wrapped.options.has('-o', '--output', '-S', '--split-string')) return false;
  if (!wrapped.assignments.every((assignment) => HARMLESS_VARIABLE.test(assignment))) return false;
  if (program === 'xargs') return wrapped.argv.length === 0 || READERS.has(wrapped.argv[0] ?? '');
  return argvOnlyReads(wrapped.argv, depth + 1);
}

function mayBeAnyOption(arg: string): boolean {
  return arg[0] === UNKNOWN || (arg[0] === '-' && arg.includes(UNKNOWN) && !/^--[\w-]+=/.test(arg));
}

function findOnlyReads(args: string[], depth: number): boolean {
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? '';
    if (/^-(delete|fprint|fls|ok)/.test(arg)) return false;
    if (arg !== '-exec' && arg !== '-execdir') continue;
    const end = findActionEnd(args, index);
    const action = args.slice(index + 1, end).map((word) => word.replaceAll('{}', `./${UNKNOWN}`));
    if (!argvOnlyReads(action, depth + 1)) return false;
    index = end;
  }
  return true;
}

/** Where the command that follows `-exec` at `start` ends. */
export function findActionEnd(args: readonly string[], start: number): number {
  let end = start + 1;
  while (end < args.length && args[end] !== ';' && !(args[end] === '+' && args[end - 1] === '{}')) end++;
  return end;
}

function scriptOnlyReads(source: string, depth: number): boolean {
  if (source.includes(UNKNOWN)) return false;
  const shell = parseShell(source);
  if ('problem' in shell || shell.redirects.some(writesFile)) return false;
  return shell.commands.every(
    (command) => commandOnlyReads(command, depth) && !command.redirects.some(writesFile),
  );
}
