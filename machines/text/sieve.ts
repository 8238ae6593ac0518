export const MASK = '[masked]';

/** A pattern, whose first group is the context that stays while the rest of its match is masked; or several. */
export type Sieve = RegExp | ((text: string) => string);

/**
 * Sieves for the texts that hold `hint`, which is far cheaper to look for. They are made when first needed, since
 * compiling them would slow every hook process.
 */
export function when(hint: RegExp, make: () => Sieve[]): Sieve {
  let sieves: Sieve[] | undefined;
  return (text) => {
    if (!hint.test(text)) return text;
    sieves ??= make();
    return sieves.reduce(sift, text);
  };
}

export const sift = (text: string, sieve: Sieve): string =>
  typeof sieve === 'function' ? sieve(text) : text.replace(sieve, `$1${MASK}`);
