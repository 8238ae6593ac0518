import { UNKNOWN } from '../words.ts';

/** Comes before each `*`, `?`, `[…]` or `!(…)` that the shell would expand. */
export const GLOB = '\x01';
/** Brackets a {@link Listing} that stands in an argument. */
export const LISTING = '\x02';

/** No system takes a longer path. */
export const MAX_PATH = 4096;

/** The paths that a program such as `find` or `git ls-files` would print. Only the disk can tell which. */
export interface Listing {
  cwd: string;
  program: string;
  args: string[];
  /** Regular expressions from the `grep`s that the paths went through. */
  filters: { pattern: string; inverted: boolean }[];
}

/** A listing as one word, which can pass through variables, pipes, word splitting and another shell. */
export function listingWord(listing: Listing): string {
  const encoded = encodeURIComponent(JSON.stringify(listing));
  return LISTING + encoded.replace(/[!'()*~]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`) + LISTING;
}

/** The listing that a word starts with, and the text after it. */
export function readListing(word: string): { listing: Listing; suffix: string } | undefined {
  const end = word[0] === LISTING ? word.indexOf(LISTING, 1) : -1;
  if (end < 0) return undefined;
  try {
    return { listing: JSON.parse(decodeURIComponent(word.slice(1, end))), suffix: word.slice(end + 1) };
  } catch {
    // The command has cut the word up, so what it names is unknown.
    return undefined;
  }
}

/** Whether a word holds nothing that only a run or the disk could tell. */
export function isLiteral(word: string): boolean {
  return !word.includes(UNKNOWN) && !word.includes(GLOB) && !word.includes(LISTING);
}

/** Text from outside, with the characters that serve as markers made unknown. */
export function withoutMarkers(text: string): string {
  return text.replaceAll(GLOB, UNKNOWN).replaceAll(LISTING, UNKNOWN);
}

/** A word as shell source or for a person: globs as they were written, and listings as unknown text. */
export function plainText(word: string): string {
  const pieces = word.replaceAll(GLOB, '').split(LISTING);
  return pieces.map((piece, index) => (index % 2 ? UNKNOWN : piece)).join('');
}

/** Resolves a path against a folder, keeping a trailing slash. A path with an unknown start stays unknown. */
export function resolvePath(cwd: string, path: string): string {
  if (path[0] === LISTING || path[0] === UNKNOWN) return path;
  if (path.startsWith(`./${LISTING}`)) return path.slice(2);
  const whole = path[0] === '/' ? path : `${cwd}/${path}`;
  if (whole[0] !== '/') return whole;
  const segments: string[] = [];
  for (const segment of whole.split('/')) {
    if (segment === '..') segments.pop();
    else if (segment !== '' && segment !== '.') segments.push(segment);
  }
  return `/${segments.join('/')}${segments.length > 0 && /\/\.?$/.test(path) ? '/' : ''}`;
}

export function withoutSlash(path: string): string {
  return path.length > 1 && path.endsWith('/') ? path.slice(0, -1) : path;
}

export function baseName(path: string): string {
  const bare = withoutSlash(path);
  return bare.slice(bare.lastIndexOf('/') + 1);
}

export function parentOf(path: string): string {
  const slash = withoutSlash(path).lastIndexOf('/');
  return slash < 0 ? '.' : path.slice(0, slash) || '/';
}

/** Whether an absolute path is `folder` or lies in it. */
export function isInside(path: string, folder: string): boolean {
  return (
    path.startsWith(folder) &&
    (path.length === folder.length || path[folder.length] === '/' || folder === '/')
  );
}
