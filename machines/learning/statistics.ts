/** How often something happened, of the times that it could have. */
export interface Count {
  hits: number;
  of: number;
}

/** A share with its 95% Wilson interval. With too few samples it is unmeasured, and `estimate` is null. */
export interface Rate extends Count {
  estimate: { value: number; low: number; high: number } | null;
}

export const MIN_SAMPLES = 10;
/** The level of a prediction's test: half of the 5% that chance is allowed, since mining has chosen what to test. */
export const ALPHA = 0.025;
const Z = 1.96;

export const NO_COUNT: Count = { hits: 0, of: 0 };

export const sum = (a: Count = NO_COUNT, b: Count = NO_COUNT): Count => ({
  hits: a.hits + b.hits,
  of: a.of + b.of,
});

export const once = (hit: boolean): Count => ({ hits: Number(hit), of: 1 });

export function rateOf({ hits, of }: Count): Rate {
  if (of < MIN_SAMPLES) return { hits, of, estimate: null };
  const centre = (hits + Z ** 2 / 2) / (of + Z ** 2);
  const reach = (Z * Math.sqrt((hits * (of - hits)) / of + Z ** 2 / 4)) / (of + Z ** 2);
  const low = Math.max(centre - reach, 0);
  const high = Math.min(centre + reach, 1);
  return { hits, of, estimate: { value: hits / of, low, high } };
}

/** The chance of at least these hits, if each has the probability `share`: the one-sided exact binomial test. */
export function binomialTail({ hits, of }: Count, share: number): number {
  let chance = 0;
  for (let count = hits; count <= of; count++)
    chance += Math.exp(logChoose(of, count)) * share ** count * (1 - share) ** (of - count);
  return chance;
}

/** The chance of at least these hits, if they and the baseline's have one cause: Fisher's one-sided exact test. */
export function fisherTail({ hits, of }: Count, baseline: Count): number {
  const { hits: allHits, of: all } = sum({ hits, of }, baseline);
  let chance = 0;
  for (let count = hits; count <= Math.min(of, allHits); count++)
    chance += Math.exp(logChoose(allHits, count) + logChoose(all - allHits, of - count) - logChoose(all, of));
  return chance;
}

const logChoose = (all: number, chosen: number) =>
  logFactorial(all) - logFactorial(chosen) - logFactorial(all - chosen);

const logFactorials = [0];

/** For a negative number it is infinite, so that there is no way to choose more than there are. */
function logFactorial(number: number): number {
  while (logFactorials.length <= number)
    logFactorials.push((logFactorials.at(-1) ?? 0) + Math.log(logFactorials.length));
  return logFactorials[number] ?? Infinity;
}
