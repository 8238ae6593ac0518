const CHEAPEST = 'Run the cheapest experiment first.';
const DISCRIMINATING = 'Run first the experiment that best tells the rivals apart.';

/** Every strategy that the bandit can be allowed to choose. None asks for fewer rivals than the protocol does. */
export const VARIANTS = {
  'two-cheapest': { rivals: 2, advice: CHEAPEST },
  'two-discriminating': { rivals: 2, advice: DISCRIMINATING },
  'three-cheapest': { rivals: 3, advice: CHEAPEST },
  'three-discriminating': { rivals: 3, advice: DISCRIMINATING },
} as const;

export type Variant = keyof typeof VARIANTS;

export const VARIANT_NAMES = Object.keys(VARIANTS) as Variant[];
