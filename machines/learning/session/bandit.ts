import type { ClaimKind } from '../kinds.ts';
import { type Count, NO_COUNT } from '../statistics.ts';
import type { Variant } from './variants.ts';

/** An inquiry after a falsified claim of one kind, under one variant or under none. */
export type Arm = `${ClaimKind} ${Variant | 'default'}`;

/** Recoveries, of the inquiries that each arm has had. */
export type Rewards = Partial<Record<Arm, Count>>;

/**
 * Thompson sampling: draws a recovery rate for each variant from what is known of it, and takes the highest.
 * The same seed and rewards give the same choice.
 */
export function chooseVariant(variants: Variant[], kind: ClaimKind, rewards: Rewards, seed: number): Variant {
  const random = seeded(seed);
  const draws = variants.map((variant) => {
    const { hits, of } = rewards[`${kind} ${variant}`] ?? NO_COUNT;
    const recovered = gamma(hits + 1, random);
    return { variant, rate: recovered / (recovered + gamma(of - hits + 1, random)) };
  });
  return draws.reduce((best, draw) => (draw.rate > best.rate ? draw : best)).variant;
}

/** Numbers between 0 and 1, both left out, that depend on the seed alone. */
export function seeded(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return (((mixed ^ (mixed >>> 16)) >>> 0) + 0.5) / 2 ** 32;
  };
}

/** A gamma variate with a shape of 1 or more, by the method of Marsaglia and Tsang. */
function gamma(shape: number, random: () => number): number {
  const scale = shape - 1 / 3;
  for (;;) {
    const normal = Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
    const cube = (1 + normal / Math.sqrt(9 * scale)) ** 3;
    if (cube > 0 && Math.log(random()) < normal ** 2 / 2 + scale * (1 - cube + Math.log(cube)))
      return scale * cube;
  }
}
