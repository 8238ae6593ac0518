import { MIN_SAMPLES } from '../statistics.ts';
import { DAY_MS, INCIDENTS, type Incident, type SessionTally } from '../tally/tally.ts';

export interface Period {
  /** Its first moment, in milliseconds since 1970. */
  from: number;
  /** The sessions that were active in it. */
  sessions: number;
  counts: Record<Incident, number>;
  /** Null with too few sessions. */
  perSession: Record<Incident, number> | null;
}

export interface Timeline {
  /** How many days a period has. */
  days: number;
  /** From the first active period to the last, with no gaps. */
  periods: Period[];
}

const MAX_PERIODS = 26;
/** 1970 began on a Thursday, and weeks begin on Monday. */
const FIRST_MONDAY = 4;

/** Incidents over time: by day, or by as many weeks as keep the periods few. */
export function timelineOf(sessions: SessionTally[]): Timeline {
  let [first, last] = [Infinity, -Infinity];
  for (const { tally } of sessions)
    for (const day of Object.keys(tally.days).map(Number))
      [first, last] = [Math.min(first, day), Math.max(last, day)];
  if (first > last) return { days: 1, periods: [] };
  const span = last - first + 1;
  const days = span <= MAX_PERIODS ? 1 : 7 * Math.ceil(span / 7 / (MAX_PERIODS - 1));
  const start = days === 1 ? first : Math.floor((first - FIRST_MONDAY) / 7) * 7 + FIRST_MONDAY;
  const periods = Array.from({ length: Math.floor((last - start) / days) + 1 }, (_, index) => ({
    from: (start + index * days) * DAY_MS,
    sessions: 0,
    counts: byIncident(() => 0),
  }));
  for (const { tally } of sessions) {
    let counted: unknown;
    for (const [day, counts] of Object.entries(tally.days)) {
      const period = periods[Math.floor((Number(day) - start) / days)];
      if (!period) continue;
      if (period !== counted && tally.origin !== 'subagent') period.sessions++;
      counted = period;
      for (const incident of INCIDENTS) period.counts[incident] += counts[incident] ?? 0;
    }
  }
  return {
    days,
    periods: periods.map((period) => ({ ...period, perSession: perSession(period.counts, period.sessions) })),
  };
}

export const perSession = (counts: Record<Incident, number>, sessions: number) =>
  sessions < MIN_SAMPLES ? null : byIncident((incident) => counts[incident] / sessions);

export const byIncident = (value: (incident: Incident) => number) =>
  Object.fromEntries(INCIDENTS.map((incident) => [incident, value(incident)])) as Record<Incident, number>;
