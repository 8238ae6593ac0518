import type { ClaimKind } from '../kinds.ts';
import type { Rewards } from '../session/bandit.ts';
import { type Count, type Rate, rateOf, sum } from '../statistics.ts';
import type { Incident, SessionTally, Tally } from '../tally/tally.ts';
import { type CheckInsight, checkInsights, type GateInsight, gateInsights } from './gates.ts';
import { findPatterns, type Pattern } from './patterns.ts';
import { byIncident, perSession, type Timeline, timelineOf } from './timeline.ts';

/** What a set of sessions shows. */
export interface Insights {
  /** Subagents are part of the session that started them. */
  sessions: number;
  incidents: Record<Incident, number>;
  /** Null with too few sessions. */
  perSession: Record<Incident, number> | null;
  timeline: Timeline;
  claims: { kind: ClaimKind; falsified: Rate }[];
  strategies: { kind: ClaimKind; variant: string; recovered: Rate }[];
  gates: GateInsight[];
  checks: CheckInsight[];
  patterns: Pattern[];
}

export interface ProjectInsights extends Insights {
  /** The workspace folder. */
  project: string;
}

/** Insights for each project, the most recently active first, and for all together. Sessions come latest first. */
export function summariseProjects(sessions: SessionTally[]): {
  overall: Insights;
  projects: ProjectInsights[];
} {
  const projects = [...byProject(sessions)].map(([project, own]) => projectInsights(project, own));
  const overall = {
    ...totals(sessions),
    gates: projects.flatMap(({ gates }) => gates),
    checks: projects.flatMap(({ checks }) => checks),
    patterns: projects.flatMap(({ patterns }) => patterns),
  };
  return { overall, projects };
}

export function projectInsights(project: string, sessions: SessionTally[]): ProjectInsights {
  return {
    project,
    ...totals(sessions),
    gates: gateInsights(project, sessions),
    checks: checkInsights(project, sessions),
    patterns: findPatterns(project, sessions),
  };
}

export function byProject(sessions: SessionTally[]): Map<string, SessionTally[]> {
  const projects = new Map<string, SessionTally[]>();
  for (const session of sessions) {
    const own = projects.get(session.workspace) ?? [];
    own.push(session);
    projects.set(session.workspace, own);
  }
  return projects;
}

/** What the bandit has to go on. */
export const rewardsOf = (sessions: SessionTally[]): Rewards => added(sessions, ({ rewards }) => rewards);

function totals(sessions: SessionTally[]) {
  const timeline = timelineOf(sessions);
  const count = sessions.filter(({ tally }) => tally.origin !== 'subagent').length;
  const incidents = byIncident((incident) =>
    timeline.periods.reduce((all, { counts }) => all + counts[incident], 0),
  );
  return {
    sessions: count,
    incidents,
    perSession: perSession(incidents, count),
    timeline,
    claims: Object.entries(added(sessions, ({ claims }) => claims))
      .map(([kind, count]) => ({ kind: kind as ClaimKind, falsified: rateOf(count) }))
      .sort((a, b) => b.falsified.hits - a.falsified.hits || a.kind.localeCompare(b.kind)),
    strategies: Object.entries(rewardsOf(sessions))
      .sort(([a], [b]) => a.localeCompare(b))
      .map(([arm, count]) => {
        const [kind, variant] = arm.split(' ') as [ClaimKind, string];
        return { kind, variant, recovered: rateOf(count) };
      }),
  };
}

function added(sessions: SessionTally[], counts: (tally: Tally) => Record<string, Count>) {
  const total: Record<string, Count> = {};
  for (const { tally } of sessions)
    for (const [key, count] of Object.entries(counts(tally))) total[key] = sum(total[key], count);
  return total;
}
