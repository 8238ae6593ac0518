import { FAMILIES } from './secret-shapes.ts';

export const MASK = '[masked]';

/** One cheap pass that most texts fail, so that they meet none of the patterns. */
const HINT = new RegExp(FAMILIES.map(({ hint }) => hint.source).join('|'), 'i');

/**
 * Replaces keys, tokens and passwords by `[masked]`, going by their shape, their label or the program that takes them.
 *
 * @example
 * maskSecrets('API_KEY=abc123 npm test'); // 'API_KEY=[masked] npm test'
 */
export function maskSecrets(text: string): string {
  if (!HINT.test(text)) return text;
  let masked = text;
  for (const { hint, patterns } of FAMILIES) {
    if (hint.test(masked)) for (const pattern of patterns) masked = masked.replace(pattern, `$1${MASK}`);
  }
  return masked;
}
