import type { Command } from 'commander';
import { DamagedJournal } from '../../../actors/journal/read.ts';
import { readInsights } from '../../../actors/learning/insights.ts';
import type { GateInsight } from '../../../machines/learning/insights/gates.ts';
import type { Insights, ProjectInsights } from '../../../machines/learning/insights/insights.ts';
import {
  describeDuration,
  describePeriod,
  describeRate,
  INCIDENT_NAMES,
  UNMEASURED,
} from '../../../machines/learning/insights/wording.ts';
import { MIN_SAMPLES } from '../../../machines/learning/statistics.ts';
import { INCIDENTS } from '../../../machines/learning/tally/tally.ts';
import { plural } from '../../../machines/quantities.ts';
import { excerpt } from '../../../machines/text/clip.ts';
import { failCheck, report, reporting, table, timestamp } from '../output.ts';
import { PROJECT_OPTION, projectIn } from '../project.ts';
import { withState } from '../state.ts';

const SHOWN_PROJECTS = 10;
const LEGEND = `Rates have their 95% interval. With fewer than ${MIN_SAMPLES} samples a figure is ${UNMEASURED}.`;

export function register(program: Command): void {
  const command = reporting(
    program,
    'insights',
    'show statistics across sessions, for each project and overall',
  )
    .option(...PROJECT_OPTION)
    .option('--replay', 'rebuild every figure from the journals, checking each chain (slow)');
  command.action((options: { project?: string; replay?: boolean }) =>
    withState(command, async ({ store, steersman }) => {
      const project = await projectIn(store, options.project);
      try {
        const insights = await readInsights(store, {
          project,
          replayWith: options.replay ? steersman.charts : undefined,
        });
        report(command, insights, () =>
          insights.projects.length > 0 ? describe(insights) : 'No live session has been recorded yet.',
        );
      } catch (error) {
        if (!(error instanceof DamagedJournal)) throw error;
        failCheck(error.message);
      }
    }),
  );
}

function describe({ overall, projects }: { overall: Insights; projects: ProjectInsights[] }): string {
  const others = projects.length - SHOWN_PROJECTS;
  return [
    ...projects
      .slice(0, SHOWN_PROJECTS)
      .flatMap((insights) => [
        heading(`Project ${insights.project}`, insights),
        ...projectTables(insights),
        ...commonTables(insights),
      ]),
    others > 0 && `${plural(others, 'more project')} can be shown with --project or --json.`,
    ...(projects.length > 1
      ? [heading(`Overall, ${projects.length} projects`, overall), ...commonTables(overall)]
      : []),
    LEGEND,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function heading(title: string, { sessions, incidents, gates }: Insights): string {
  const total = (figure: (gate: GateInsight) => number) => gates.reduce((all, gate) => all + figure(gate), 0);
  return [
    `${title}: ${plural(sessions, 'session')}`,
    `  gate runs ${total(({ runs }) => runs)}, failed ${total(({ failureRate }) => failureRate.hits)}, cost ${describeDuration(total(({ totalMs }) => totalMs ?? 0) || null)}`,
    `  ${INCIDENTS.map((name) => `${INCIDENT_NAMES[name]} ${incidents[name]}`).join(', ')}`,
  ].join('\n');
}

const indented = (header: string[], rows: (string | number)[][]) =>
  rows.length > 0 && table([header, ...rows.map((row) => row.map(String))]).replace(/^/gm, '  ');

const projectTables = ({ gates, checks, patterns }: Insights) => [
  indented(
    ['GATE', 'RUNS', 'FAILED', 'FAILURE RATE', 'MEAN COST', 'TOTAL COST', 'COMMAND'],
    gates.map(({ id, runs, failureRate, meanMs, totalMs, command }) => [
      id,
      runs,
      failureRate.hits,
      describeRate(failureRate),
      describeDuration(meanMs),
      describeDuration(totalMs),
      excerpt(command, 50),
    ]),
  ),
  indented(
    ['CHECK THAT AGENTS RAN', 'SESSIONS', 'RUNS', 'FAILURE RATE'],
    checks.map(({ command, sessions, failureRate }) => [
      excerpt(command, 60),
      sessions,
      failureRate.of,
      describeRate(failureRate),
    ]),
  ),
  indented(
    ['FALSIFIED IN', "FAILURE PATTERN (A MODEL'S WORDS)"],
    patterns.map(({ sessions, rootCause }) => [plural(sessions, 'session'), JSON.stringify(rootCause)]),
  ),
];

const commonTables = ({ claims, strategies, timeline }: Insights) => [
  indented(
    ['KIND OF CLAIM', 'SETTLED', 'FALSIFIED', 'RATE'],
    claims.map(({ kind, falsified }) => [kind, falsified.of, falsified.hits, describeRate(falsified)]),
  ),
  indented(
    ['AFTER A FALSIFIED CLAIM', 'STRATEGY', 'INQUIRIES', 'RECOVERED'],
    strategies.map(({ kind, variant, recovered }) => [kind, variant, recovered.of, describeRate(recovered)]),
  ),
  indented(
    [`${describePeriod(timeline.days)} (UTC)`, 'sessions', ...Object.values(INCIDENT_NAMES)].map((name) =>
      name.toUpperCase(),
    ),
    timeline.periods
      .filter(({ sessions }) => sessions > 0)
      .map(({ from, sessions, counts, perSession }) => [
        timestamp(from).slice(0, 10),
        sessions,
        ...INCIDENTS.map(
          (name) => `${counts[name]} (${perSession ? `${perSession[name].toFixed(2)} each` : UNMEASURED})`,
        ),
      ]),
  ),
];
