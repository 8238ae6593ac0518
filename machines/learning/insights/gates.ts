import { MIN_SAMPLES, type Rate, rateOf } from '../statistics.ts';
import { emptyGate, type GateTally, type SessionTally } from '../tally/tally.ts';

export interface GateInsight {
  project: string;
  id: string;
  command: string;
  /** As the latest session that had it says. */
  milestone: boolean;
  /** It is in the registry of one of the project's latest sessions. */
  inUse: boolean;
  /** The sessions in which it ran. */
  sessions: number;
  runs: number;
  inconclusive: number;
  /** Failures, of the runs that were conclusive. */
  failureRate: Rate;
  /** Passes since the last failure. */
  streak: number;
  /** Null when no run was timed. */
  totalMs: number | null;
  /** Null when too few were. */
  meanMs: number | null;
}

/** A check that agents run of their own accord. */
export interface CheckInsight {
  project: string;
  command: string;
  sessions: number;
  failureRate: Rate;
}

const LATEST_SESSIONS = 20;
const MAX_CHECKS = 10;

/** Each gate of one project, from its sessions, which come latest first. */
export function gateInsights(project: string, sessions: SessionTally[]): GateInsight[] {
  const totals = new Map<string, GateTally & { sessions: number }>();
  for (const [age, { tally }] of sessions.entries()) {
    for (const gate of tally.gates) {
      const key = `${gate.id} ${gate.command}`;
      const total = totals.get(key) ?? { ...emptyGate(gate, false), sessions: 0 };
      totals.set(key, total);
      total.registered ||= gate.registered && age < LATEST_SESSIONS;
      if (total.failed === 0) total.streak += gate.streak;
      if (gate.passed + gate.failed + gate.inconclusive > 0) total.sessions++;
      for (const field of ['passed', 'failed', 'inconclusive', 'timed', 'ms'] as const)
        total[field] += gate[field];
    }
  }
  return [...totals.values()]
    .map(
      ({
        id,
        command,
        milestone = false,
        registered,
        sessions,
        passed,
        failed,
        inconclusive,
        streak,
        timed,
        ms,
      }) => ({
        project,
        id,
        command,
        milestone,
        inUse: registered,
        sessions,
        runs: passed + failed + inconclusive,
        inconclusive,
        streak,
        failureRate: rateOf({ hits: failed, of: passed + failed }),
        totalMs: timed > 0 ? ms : null,
        meanMs: timed < MIN_SAMPLES ? null : Math.round(ms / timed),
      }),
    )
    .filter(({ inUse, runs }) => inUse || runs > 0);
}

/** The checks that agents ran in the most sessions of one project. */
export function checkInsights(project: string, sessions: SessionTally[]): CheckInsight[] {
  const totals = new Map<string, { sessions: number; hits: number; of: number }>();
  for (const { tally } of sessions) {
    for (const { command, runs, failed } of tally.checks) {
      const total = totals.get(command) ?? { sessions: 0, hits: 0, of: 0 };
      totals.set(command, {
        sessions: total.sessions + Number(tally.origin !== 'subagent'),
        hits: total.hits + failed,
        of: total.of + runs,
      });
    }
  }
  return [...totals]
    .sort(([, a], [, b]) => b.sessions - a.sessions)
    .slice(0, MAX_CHECKS)
    .map(([command, total]) => ({ project, command, sessions: total.sessions, failureRate: rateOf(total) }));
}
