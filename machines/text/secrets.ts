import { SIEVES } from './secret-shapes.ts';
import { sift } from './sieve.ts';

export { MASK } from './sieve.ts';

/**
 * Replaces keys, tokens and passwords by `[masked]`, going by their shape, their label or the program that takes them.
 *
 * @example
 * maskSecrets('API_KEY=abc123 npm test'); // 'API_KEY=[masked] npm test'
 */
export function maskSecrets(text: string): string {
  return SIEVES.reduce(sift, text);
}
