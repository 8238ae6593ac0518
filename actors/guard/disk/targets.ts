import { readFileSync } from 'node:fs';
import { readGit, selectionOf } from '../../../machines/guard/rules/git-command.ts';
import type { Change } from '../../../machines/guard/stakes.ts';
import { Options } from '../../../machines/shell/options.ts';
import {
  baseName,
  GLOB,
  isLiteral,
  LISTING,
  type Listing,
  MAX_PATH,
  plainText,
  readListing,
  resolvePath,
} from '../../../machines/shell/run/paths.ts';
import { UNKNOWN } from '../../../machines/shell/words.ts';
import type { Disk } from './disk.ts';
import { entryOf, isFolder, locate, orNothing, realPath } from './entries.ts';
import { FindExpression } from './find.ts';

const MAX_SEARCHED_BYTES = 1024 * 1024;
/** Patterns with no group and few repeats, which cannot take long to match. */
const PLAIN_PATTERN = /^(?!(.*[*+{]){3})(?!.*\)[*+{])(?!.*\[:).{1,200}$/;

/**
 * The absolute paths that a word stands for, or nothing if only a run could tell. Outside the project a pattern
 * also stands for itself, since matching nothing here and now is no excuse.
 */
export async function targetsOf(word: string, disk: Disk): Promise<string[] | undefined> {
  const listed = readListing(word);
  if (listed) {
    const paths = await listedPaths(listed.listing, disk);
    if (!paths) return undefined;
    const kept = paths.filter((path) => passesFilters(path, listed.listing));
    return listed.suffix === ''
      ? kept
      : (
          await Promise.all(kept.map((path) => targetsOf(resolvePath('/', path + listed.suffix), disk)))
        ).flatMap((each) => each ?? []);
  }
  if (word[0] !== '/' || word.length > MAX_PATH) return undefined;
  if (isLiteral(word)) return [locate(word)];
  const pattern = word.includes(LISTING) ? plainText(word) : word;
  const itself = locate(plainText(pattern).replaceAll(UNKNOWN, '*'));
  const isOutside = disk.surroundings.zoneOf(itself) === 'outside';
  return isOutside ? [itself] : disk.glob(pattern).concat(baseName(itself) === '*' ? itself : []);
}

async function listedPaths(listing: Listing, disk: Disk): Promise<string[] | undefined> {
  const { program, args, cwd } = listing;
  if (program === 'git') return gitPaths(listing, disk);
  if (program === 'find') return foundPaths(new FindExpression(args), cwd, disk);
  const options = new Options(args, program === 'ls' ? '-I' : '-e -t -d -E -g --type --extension');
  if (program === 'ls') {
    const words = (options.operands.length > 0 ? options.operands : ['.']).map((word) =>
      resolvePath(cwd, word),
    );
    const inside = (word: string) =>
      options.has('-a', '-A') ? [`${word}/${GLOB}*`, `${word}/.${GLOB}*`] : [`${word}/${GLOB}*`];
    return allTargets(
      words.flatMap((word) => (isFolder(word) && !options.has('-d') ? inside(word) : word)),
      disk,
    );
  }
  const [pattern = '', ...roots] =
    program !== 'fd' && options.has('-e', '--files')
      ? [options.value('-e') ?? '', ...options.operands]
      : options.operands;
  if (program === 'fd') {
    const extension = options.value('-e', '--extension');
    const name = `*${/^[\w-]*$/.test(pattern) ? pattern : ''}*${extension ? `.${extension}` : ''}`;
    return foundPaths(new FindExpression([...roots, '-mindepth', '1', '-name', name]), cwd, disk);
  }
  const files = await foundPaths(
    new FindExpression([...roots, '-name', '.git', '-prune', '-o', '-type', 'f', '-print']),
    cwd,
    disk,
  );
  const searches = /^[\w -]+$/.test(pattern) && !options.has('-i', '-v', '-L');
  return files?.filter(
    (path) =>
      !searches ||
      !((entryOf(path)?.size ?? Number.NaN) < MAX_SEARCHED_BYTES) ||
      orNothing(() => readFileSync(path).includes(pattern)),
  );
}

async function foundPaths(find: FindExpression, cwd: string, disk: Disk): Promise<string[] | undefined> {
  const { surroundings, lister } = disk;
  const paths: string[][] = [];
  for (const shown of find.roots) {
    const roots = await targetsOf(resolvePath(cwd, shown), disk);
    if (!roots) return undefined;
    for (const root of roots) {
      if (surroundings.zoneOf(`${root}/file`) === 'project') {
        paths.push(find.select(root, isLiteral(shown) ? shown : root, lister));
        continue;
      }
      // Elsewhere nothing is walked, but for a project or a home that lies in the temp folder.
      const named = find.names.map((name) => `${root}/${plainText(name).replaceAll(UNKNOWN, '*')}`);
      const isTemp = surroundings.zoneOf(`${root}/file`) === 'temp';
      paths.push(isTemp ? [] : named.length > 0 ? named : [`${root}/*`]);
      for (const precious of isTemp ? surroundings.preciousWithin(root) : []) {
        paths.push(
          find.select(precious, precious, lister, precious.slice(root.length).split('/').length - 1),
        );
      }
    }
  }
  return paths.flat();
}

async function gitPaths(listing: Listing, disk: Disk): Promise<string[] | undefined> {
  const { cwd, command, args } = readGit({ ...listing, env: [] });
  const repository = isLiteral(cwd) ? disk.repositoryOf(realPath(cwd)) : undefined;
  if (!repository) return undefined;
  const options = new Options(args);
  const changes: Change[] = [];
  if (command !== 'ls-files' || options.has('-m', '--modified')) changes.push('modified', 'staged');
  if (command === 'status') changes.push('untracked');
  if (command === 'ls-files' && options.has('-o', '--others')) {
    if (!options.has('-i', '--ignored')) changes.push('untracked');
    if (options.has('-i', '--ignored') || !options.has('--exclude-standard')) changes.push('ignored');
  }
  if (options.has('-d', '--deleted') && changes.length === 0) return [];
  const named =
    command === 'ls-files'
      ? options.operands
      : options.operands.slice(options.beforeDashes ?? options.operands.length);
  // Clean files may go, so of all the tracked ones only those with changes matter.
  const selection = selectionOf(cwd, named, changes.length > 0 ? changes : ['modified', 'staged']);
  return (await disk.select(repository, selection)).map(({ path }) => path);
}

/** The targets of several words, or nothing if one of them is unknown. */
export async function allTargets(words: string[], disk: Disk): Promise<string[] | undefined> {
  const targets = await Promise.all(words.map((word) => targetsOf(word, disk)));
  return targets.every((each) => each !== undefined) ? targets.flat() : undefined;
}

function passesFilters(path: string, { filters, cwd, program, args }: Listing): boolean {
  // The lines of `git status` start with letters that the paths here lack.
  if (program === 'git' && args.includes('status')) return true;
  const relative = path.startsWith(`${cwd}/`) ? path.slice(cwd.length + 1) : path;
  const line = program === 'find' && (args[0] === '.' || args[0]?.[0] === '-') ? `./${relative}` : relative;
  return filters.every(({ pattern, inverted }) => {
    const expression = PLAIN_PATTERN.test(pattern) ? orNothing(() => new RegExp(pattern)) : undefined;
    return !expression || path.includes('*') || expression.test(line) !== inverted;
  });
}
