import type { GearSnapshot } from './machine.ts';
import { entropy } from './signal.ts';

/** The controller's figures, given how many calls were let through. Shares run from 0 to 1, and health to 100. */
export function gearReadings({ value, context }: GearSnapshot, calls: number) {
  const { signal, engaged, manual } = context;
  const diverging = value.trend === 'diverging';
  const oscillating = value.rhythm === 'oscillating';
  const observability = calls === 0 ? 1 : Math.min(signal.results / calls, 1);
  const redundancy = signal.repeats / Math.max(signal.results, 1);
  const penalties = 20 * (1 - observability) + 10 * (redundancy + Number(diverging) + Number(oscillating));
  return {
    health: Math.max(Math.round(100 * (1 - signal.rate) - penalties), 0),
    gear: engaged.gear,
    gearSource: manual ? 'manual' : 'automatic',
    lastShiftAt: engaged.at ?? null,
    calls,
    results: signal.results,
    failureRate: rounded(signal.rate),
    meanFailure: rounded(signal.failures / Math.max(signal.results, 1)),
    diverging,
    oscillating,
    redundancy: rounded(redundancy),
    entropyBits: rounded(entropy(signal)),
    observability: rounded(observability),
  };
}

const rounded = (figure: number) => Math.round(figure * 1000) / 1000;
