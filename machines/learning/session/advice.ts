import type { Claim } from '../../falsification/context.ts';
import type { ClaimAdvised } from '../events.ts';
import { resembles } from '../insights/patterns.ts';
import { kindOfClaim } from '../kinds.ts';
import { chooseVariant } from './bandit.ts';
import type { Learned } from './learned.ts';

/** The bandit's choice for a new claim, and the pattern that it resembles unless that has been `shown`. */
export function adviseOn(
  { id, rootCause }: Claim,
  { bandit, patterns }: Learned,
  shown: string[],
): ClaimAdvised {
  const kind = kindOfClaim(rootCause);
  const pattern = patterns.find(
    (known) => !shown.includes(known.id) && resembles(rootCause, known.rootCause),
  );
  const advice: ClaimAdvised = { type: 'claim.advised', id, kind, pattern: pattern?.id };
  if (!bandit) return advice;
  const seed = bandit.seed + Number(id.slice(1));
  return {
    ...advice,
    strategy: { seed, variant: chooseVariant(bandit.variants, kind, bandit.rewards, seed) },
  };
}
