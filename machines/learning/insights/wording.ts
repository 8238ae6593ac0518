import { percent } from '../../quantities.ts';
import type { Rate } from '../statistics.ts';
import type { Incident } from '../tally/tally.ts';

export const UNMEASURED = 'unmeasured';

export const INCIDENT_NAMES: Record<Incident, string> = {
  stalls: 'stalls',
  refusals: 'refusals',
  escalations: 'escalations',
  unverified: 'unverified stops',
};

/** A rate with its interval, as in `25% (18–34%)`. */
export const describeRate = ({ estimate }: Rate) =>
  estimate
    ? `${percent(estimate.value)} (${Math.round(estimate.low * 100)}–${percent(estimate.high)})`
    : UNMEASURED;

export function describeDuration(ms: number | null): string {
  if (ms === null) return UNMEASURED;
  if (ms < 1000) return `${ms} ms`;
  if (ms < 120_000) return `${(ms / 1000).toFixed(1)} s`;
  return ms < 7_200_000 ? `${Math.round(ms / 60_000)} min` : `${(ms / 3_600_000).toFixed(1)} h`;
}

export const describePeriod = (days: number) =>
  days === 1 ? 'day' : days === 7 ? 'week' : `${days / 7} weeks`;

/** A number for each session. */
export const describeEach = (mean?: number) => mean?.toFixed(2) ?? UNMEASURED;
