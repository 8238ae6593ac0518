import { ALPHA, binomialTail, type Count, fisherTail } from '../statistics.ts';
import { isSameGate, type Tally } from '../tally/tally.ts';
import type { Change } from './change.ts';

/**
 * At least `needed` of the next `sessions` will be hits. Both numbers are fixed before any of those sessions, so
 * looking early or often cannot raise the chance that luck corroborates it.
 */
export interface Prediction {
  sessions: number;
  needed: number;
  /** What it must beat: a fixed share, or earlier sessions. */
  against: number | Count;
}

/** The prediction whose test has a level of {@link ALPHA}, unless not even a hit in every session would do. */
export function predict(sessions: number, against: Prediction['against']): Prediction | undefined {
  for (let needed = 1; needed <= sessions; needed++) {
    const count = { hits: needed, of: sessions };
    const chance = typeof against === 'number' ? binomialTail(count, against) : fisherTail(count, against);
    if (chance <= ALPHA) return { sessions, needed, against };
  }
  return undefined;
}

/** Whether a session is a hit for a proposal's prediction. It is no sample until it has put the change to the test. */
export function sampleOf(id: string, change: Change, tally: Tally): boolean | undefined {
  if (tally.origin !== 'own' || !tally.proposals.includes(id)) return undefined;
  const gate = 'gate' in change ? tally.gates.find((known) => isSameGate(known, change.gate)) : undefined;
  switch (change.kind) {
    case 'add-gate':
      return gate?.failedAtStop;
    case 'stricter':
      return gate?.failedWhenDue;
    case 'milestone-only':
      return gate?.failedAtStop === undefined ? undefined : !gate.failedAtStop;
    case 'bandit':
      return tally.recovered;
    case 'pattern':
      return tally.warned[id];
    case 'revert':
      return undefined;
  }
}
