import { TooComplex } from './invocation.ts';
import { GLOB } from './paths.ts';

/** The most words that one word may expand to. */
export const MAX_FIELDS = 4096;
/** A longer numeric range is read as a glob for any number. */
const MAX_RANGE = 20;

/** The words that `{a,b}` or `{1..3}` stands for. The text has no quotes or expansions left in it. */
export function expandBraces(text: string): string[] {
  const done: string[] = [];
  const pending = [text];
  for (let steps = 0, next = pending.pop(); next !== undefined; next = pending.pop()) {
    if (++steps > MAX_FIELDS || next.length > MAX_FIELDS) throw new TooComplex();
    const innermost = /\{([^{},]*,[^{}]*|\w+\.\.\w+(?:\.\.\d+)?)\}/.exec(next);
    if (!innermost) done.push(next);
    else {
      const [before, after] = [
        next.slice(0, innermost.index),
        next.slice(innermost.index + innermost[0].length),
      ];
      for (const choice of choices(innermost[1] ?? '').reverse()) pending.push(before + choice + after);
    }
  }
  return [...new Set(done)];
}

function choices(body: string): string[] {
  if (body.includes(',')) return body.split(',');
  const [from = '', to = ''] = body.split('..');
  if (!/^\d+$/.test(from + to)) return [`${GLOB}[${from}-${to}]`];
  const low = Math.min(Number(from), Number(to));
  const count = Math.abs(Number(to) - Number(from)) + 1;
  if (!(count <= MAX_RANGE)) return [`${GLOB}[0-9]${GLOB}*`];
  const width = from[0] === '0' ? from.length : 0;
  return Array.from({ length: count }, (_, index) => String(low + index).padStart(width, '0'));
}
