import { basename } from 'node:path';
import { ancestors, isWithin } from '../paths.ts';

/** A person is unlikely to save a file within a call as short as this. */
const BRIEF_MS = 1000;

/** Commands that write files which they do not name. */
const WRITES_WIDELY =
  /\b(?:git\s+(?:-\S+\s+(?:\S+\s+)?)*(?:apply|am|checkout|cherry-pick|clean|clone|merge|pull|rebase|reset|restore|revert|stash|switch)|patch|xargs|unzip|tar|black|isort|gofmt|rustfmt|fmt|format|codegen|generate)\b|\s--(?:write|fix)\b|\s-(?:exec|delete)\b/;
const LOCK_FILE = /(?:^|\/)(?:package\.json|go\.(?:mod|sum)|[^/]*[.-]lock(?:\.json|\.yaml|b)?)$/;
const INSTALLS = /\b(?:install|uninstall|add|remove|update|upgrade|tidy|sync|lock|get|i)\b/;

/** A shell call, or a call of an unknown tool with its arguments as `command`. */
export interface Window {
  command: string;
  ms: number;
  /** The text of the scripts that the command names. */
  scripts: string;
}

/**
 * Decides which of the paths that changed during a call were changed by it. The file system does not say who
 * wrote a file, and the user may save one while a test runs, so a long call is credited only with what it names.
 */
export function creditedTo({ command, ms, scripts }: Window): (path: string) => boolean {
  const isBrief = ms < BRIEF_MS && !/\bsleep\b/.test(command);
  if (isBrief || WRITES_WIDELY.test(command)) return () => true;
  const words = wordsOf(command);
  const patterns = words.filter((word) => word.includes('*')).map(globPattern);
  const installs = INSTALLS.test(command);
  const makesFolders = /\b(?:rm|mv|cp|mkdir|chmod|rsync)\b/.test(command);
  const text = `${command}\n${scripts}`;
  return (path) =>
    mentions(text, basename(path)) ||
    patterns.some((pattern) => pattern.test(path)) ||
    (installs && LOCK_FILE.test(path)) ||
    (makesFolders && ancestors(path).some((folder) => words.some((word) => namesFolder(word, folder))));
}

/** Whether a command brings back work that was put aside, which may be anybody's. */
export function unstashes(command: string): boolean {
  return /\bstash\s+(?:pop|apply|branch)\b|stash@/.test(command);
}

/** The words of a command that may be paths. */
export function wordsOf(command: string): string[] {
  return [...new Set(command.match(/[^\s"'`;&|<>()=,]+/g))];
}

function mentions(text: string, name: string): boolean {
  for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + 1)) {
    if (!/[\w.-]/.test(`${text[at - 1] ?? ''}${text[at + name.length] ?? ''}`)) return true;
  }
  return false;
}

function namesFolder(word: string, folder: string): boolean {
  const named = word.replace(/\/$/, '');
  return named !== '' && (isWithin(folder, named) || named.endsWith(`/${folder}`));
}

function globPattern(glob: string): { test(path: string): boolean } {
  const name = basename(glob);
  const folder = glob.slice(0, -name.length).replace(/^\.\/|\*.*/gs, '');
  const [prefix, suffix] = [name.slice(0, name.indexOf('*')), name.slice(name.lastIndexOf('*') + 1)];
  return {
    test: (path) =>
      path.includes(folder) &&
      path.endsWith(suffix) &&
      (!name.includes('*') || basename(path).startsWith(prefix)),
  };
}
