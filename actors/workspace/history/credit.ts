import { basename, resolve } from 'node:path';
import { readContent, statOf } from '../capture/content.ts';
import type { Change } from '../changes.ts';
import { ancestors, isWithin } from '../paths.ts';

/** A person is unlikely to save a file within a call as short as this. */
const BRIEF_MS = 1000;

/** Commands that write files which they do not name. */
const WRITES_WIDELY = [
  /\bgit\s+(?:-\S+\s+(?:[^-\s]\S*\s+)?){0,4}(?:apply|am|checkout|cherry-pick|clean|clone|merge|pull|rebase|reset|restore|revert|stash|switch)\b/,
  /(?:^|[\s;&|(])(?:patch|unzip|tar|black|isort|gofmt|rustfmt|fmt|format|codegen|generate|--write|--fix)(?=[\s;&|)]|$)/,
];
/** Commands that may write to a file that they name, where a test runner would only read it. */
const WRITES =
  />\s*[^&\s]|\b(?:sed|perl|tee|touch|mv|cp|rm|ln|chmod|rsync|truncate|write\w*|append\w*|open)\b|\s-(?:o|-out\w*|exec|delete)\b/;
const LOCK_FILE = /(?:^|\/)(?:package\.json|go\.(?:mod|sum)|[^/]*[.-]lock(?:\.json|\.yaml|b)?)$/;
const INSTALLS = /\b(?:install|uninstall|add|remove|update|upgrade|tidy|sync|lock|get|i)\b/;

const SCRIPT = /^[^\0]{1,200}\.(?:[cm]?[jt]s|py|sh|rb|pl|php|go|R)$/;
const WRITING_LINE = /write|save|dump|open\(|to_\w+\(|[^=-]> |sed -i/i;
const FILE_NAME = /(?<=["'/> ])[\w-]{1,60}\.\w{1,8}(?=["'\s]|$)/g;
const MAX = { scripts: 5, scriptBytes: 64 * 1024, names: 50 };

/** A shell call, or a call of an unknown tool with its arguments as `command`. */
export interface Window {
  command: string;
  ms: number;
  /** See {@link namedByScripts}. */
  named: string[];
}

/**
 * Decides which of the paths that changed during a call were changed by it. The file system does not say who
 * wrote a file, and the user may save one while a test runs, so a long call is credited only with what it names.
 */
export function creditedTo({ command, ms, named }: Window): (change: Change) => boolean {
  // Below zero, the clock was set back meanwhile, and the call may have taken any time.
  const isBrief = ms >= 0 && ms < BRIEF_MS && !/\bsleep\b/.test(command);
  if (isBrief || WRITES_WIDELY.some((pattern) => pattern.test(command))) return () => true;
  const words = wordsOf(command);
  const patterns = words.filter((word) => word.includes('*')).map(globPattern);
  const installs = INSTALLS.test(command);
  const makesFolders = /\b(?:rm|mv|cp|mkdir|chmod|rsync)\b/.test(command);
  const writes = WRITES.test(command);
  const isNamed = (path: string) =>
    mentions(command, basename(path)) || patterns.some((pattern) => pattern.test(path));
  return ({ path, before }) =>
    ((writes || !before) && isNamed(path)) ||
    named.includes(basename(path)) ||
    (installs && LOCK_FILE.test(path)) ||
    (makesFolders && ancestors(path).some((folder) => words.some((word) => namesFolder(word, folder))));
}

/** The names of the files that the scripts in a command seem to write. */
export function namedByScripts(command: string, cwd: string): string[] {
  const scripts = wordsOf(command).filter((word) => SCRIPT.test(word));
  const lines = scripts.slice(0, MAX.scripts).flatMap((script) => {
    const path = resolve(cwd, script);
    const stat = statOf(path);
    return stat?.isFile() && stat.size < MAX.scriptBytes ? `${readContent(path, stat.mode)}`.split('\n') : [];
  });
  const names = lines
    .filter((line) => WRITING_LINE.test(line))
    .flatMap((line) => line.match(FILE_NAME) ?? []);
  return [...new Set(names)].slice(0, MAX.names);
}

/** Whether a command brings back work that was put aside, which may be anybody's. */
export function unstashes(command: string): boolean {
  return /\bstash\s+(?:pop|apply|branch)\b|stash@/.test(command);
}

/** Whether a command may move in a file from where no capture saw it. */
export function moves(command: string): boolean {
  return /\bmv\b|--remove-source-files/.test(command);
}

/** The words of a command that may be paths. */
function wordsOf(command: string): string[] {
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
