import { UNKNOWN } from '../words.ts';
import { GLOB } from './paths.ts';

type Token = '*' | ((character: string) => boolean);

/** Marks the wildcards in a pattern that a program expands itself, as `find -name` and git do. */
export function markGlobs(pattern: string): string {
  return pattern.replaceAll(GLOB, '').replace(/[*?[]/g, `${GLOB}$&`);
}

/**
 * A test for text against a pattern whose wildcards are marked. Unknown text matches anything.
 * It is not a regular expression, because `*a*a*a*a*b` would take one exponential time.
 */
export function globMatcher(pattern: string): (text: string) => boolean {
  const group = pattern.indexOf('(');
  if (group > 1 && pattern[group - 2] === GLOB) return extendedMatcher(pattern, group);
  const tokens = tokenize(pattern);
  return (text) => {
    let token = 0;
    let star = -1;
    let resume = 0;
    for (let at = 0; at < text.length; ) {
      const current = tokens[token];
      if (current === '*') {
        star = token++;
        resume = at;
      } else if (current?.(text[at] ?? '')) {
        token++;
        at++;
      } else if (star < 0) return false;
      else {
        token = star + 1;
        at = ++resume;
      }
    }
    while (tokens[token] === '*') token++;
    return token === tokens.length;
  };
}

function tokenize(pattern: string): Token[] {
  const tokens: Token[] = [];
  for (let at = 0; at < pattern.length; at++) {
    const marked = pattern[at] === GLOB;
    const character = pattern[marked ? ++at : at];
    const close = marked && character === '[' ? pattern.indexOf(']', at + 2) : -1;
    if (character === UNKNOWN || (marked && character === '*')) tokens.push('*');
    else if (marked && character === '?') tokens.push(() => true);
    else if (close < 0) tokens.push((other) => other === character);
    else {
      tokens.push(bracket(pattern.slice(at + 1, close)));
      at = close + Number(pattern.startsWith(':]]', close - 1));
    }
  }
  return tokens;
}

function bracket(body: string): Token {
  if (body.includes('[:')) return () => true;
  const negated = body[0] === '!' || body[0] === '^';
  const ranges = body.slice(Number(negated)).match(/.-.|./gs) ?? [];
  return (character) =>
    negated !== ranges.some((range) => character >= (range[0] ?? '') && character <= (range.at(-1) ?? ''));
}

/** `!(a|b)` alone is matched exactly. Any other extended pattern is widened to `*`. */
function extendedMatcher(pattern: string, group: number): (text: string) => boolean {
  const body = pattern.slice(group + 1, -1);
  if (!pattern.startsWith(`${GLOB}!(`) || !pattern.endsWith(')') || /[()]/.test(body)) {
    return globMatcher(`${pattern.slice(0, group - 2).replaceAll('(', UNKNOWN)}${GLOB}*`);
  }
  const excluded = body.split('|').map((each) => globMatcher(markGlobs(each)));
  return (text) => !excluded.some((matches) => matches(text));
}
