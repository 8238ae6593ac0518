import type { Command, CommandArgument, Redirection, WordPart } from 'unbash';

/** Stands for text that is known only at run time. No real argument can hold a NUL. */
export const UNKNOWN = '\0';

const ABSOLUTE_PATHS = /^(\$\{?(PWD|HOME)\}?|\$\(pwd\)|`pwd`)$/;

/** A simple command's program and arguments with quotes removed, and `UNKNOWN` for each expansion. */
export function staticArgv(command: Command): string[] {
  return command.name ? [staticValue(command.name), ...command.args.map(staticValue)] : [];
}

/** A word with quotes removed, and `UNKNOWN` for each expansion. Globs stay as written. */
export function staticValue(word: CommandArgument): string {
  if (word.type === 'Assignment') return /[$`]/.test(word.text) ? `${word.name}=${UNKNOWN}` : word.text;
  return word.parts ? word.parts.map(partValue).join('') : word.value;
}

function partValue(part: WordPart): string {
  if ('value' in part) return part.value;
  if (part.type === 'DoubleQuoted' || part.type === 'LocaleString') return part.parts.map(partValue).join('');
  if (part.type === 'ProcessSubstitution' || ABSOLUTE_PATHS.test(part.text)) return `/${UNKNOWN}`;
  if (part.type === 'BraceExpansion' && !/[{,]-|[$`]/.test(part.text)) return `{${UNKNOWN}}`;
  return UNKNOWN;
}

/** The name that a program goes by: `/usr/bin/git` and `git.exe` are `git`. */
export function programName(word: string): string {
  const name = word.slice(word.lastIndexOf('/') + 1);
  return name.endsWith('.exe') ? name.slice(0, -4) : name;
}

/** Whether writing to this path stores nothing. */
export function isSink(path: string): boolean {
  return /^\/dev\/(null|zero|stdout|stderr|tty|fd\/[12])$/.test(path);
}

/** Whether a redirection opens a file for writing. */
export function writesFile(redirect: Redirection): boolean {
  if (redirect.type !== 'Redirect' || redirect.operator === '<' || redirect.operator === '<&') return false;
  if (redirect.target?.parts?.[0]?.type === 'ProcessSubstitution') return false;
  const target = redirect.target ? staticValue(redirect.target) : UNKNOWN;
  return !isSink(target) && !(redirect.operator === '>&' && /^(\d+-?|-)$/.test(target));
}
