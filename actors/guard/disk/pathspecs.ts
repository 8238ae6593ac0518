import { globMatcher, markGlobs } from '../../../machines/shell/run/glob.ts';
import { isLiteral, parentOf } from '../../../machines/shell/run/paths.ts';
import { locate } from './entries.ts';

/** Whether git reads a pathspec as a pattern. */
export const isPattern = (pathspec: string) => !isLiteral(markGlobs(pathspec));

/** A test for whether absolute pathspecs pick a path, itself or by a folder above it. None picks every path. */
export function pathspecMatcher(pathspecs: string[]): (path: string) => boolean {
  if (pathspecs.length === 0) return () => true;
  const located = pathspecs.filter((pathspec) => pathspec[0] === '/').map(locate);
  const named = new Set(located);
  const patterns = located.filter(isPattern).map((pattern) => globMatcher(markGlobs(pattern)));
  const isPicked = (path: string): boolean =>
    named.has(path) ||
    patterns.some((matches) => matches(path)) ||
    (path.length > 1 && isPicked(parentOf(path)));
  return isPicked;
}
