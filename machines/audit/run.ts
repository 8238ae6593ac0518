import { and, assign, setup } from 'xstate';
import type { Embedded } from '../embedded.ts';
import type { RunReport } from './inputs.ts';

const MAX_ATTEMPTS = 2;

export interface RunContext {
  attempt: number;
  /** The latest report of this attempt. */
  report?: RunReport;
  /** The last report of each earlier attempt. */
  earlier: RunReport[];
  history: { status: RunReport['status']; attempt: number; runId?: string; detail?: string; at: number }[];
}

export type RunEvent =
  | { type: `run.${RunReport['status']}`; report: RunReport; at: number }
  | { type: 'run.scored'; qualityScore: number };

const reportOf = (event: RunEvent) => ('report' in event ? event.report : undefined);

const step = <Target extends string>(target: Target) =>
  ({ guard: 'isSameRun', target, actions: 'record' }) as const;
const retry = <Target extends string>(target: Target) =>
  ({ guard: 'mayRetry', target, actions: ['beginRetry', 'record'] }) as const;

const endings = {
  'run.completed': step('completed'),
  'run.failed': step('failed'),
  'run.cancelled': step('cancelled'),
};
const retries = { 'run.dispatched': retry('dispatched'), 'run.running': retry('running') };

/**
 * One auditor's run. Steps may be skipped, but never repeated or reversed, and one that ends badly has one retry.
 *
 * @example
 * const run = createActor(auditRunMachine).start();
 * run.send({ type: 'run.running', report: { status: 'running', harnessRunId: 'r1' }, at: 0 });
 */
export const auditRunMachine = setup({
  types: { context: {} as RunContext, events: {} as RunEvent },
  guards: {
    isSameRun: ({ context: { report }, event }) =>
      !report ||
      (report.observed === reportOf(event)?.observed &&
        (!report.harnessRunId || report.harnessRunId === reportOf(event)?.harnessRunId)),
    mayRetry: and([
      ({ context }) => context.attempt < MAX_ATTEMPTS,
      ({ context, event }) => !context.report?.observed || reportOf(event)?.observed === true,
    ]),
    isUnscored: ({ context }) => context.report?.qualityScore === undefined,
  },
  actions: {
    beginRetry: assign(({ context: { attempt, report, earlier } }) => ({
      attempt: attempt + 1,
      earlier: report ? [...earlier, report] : earlier,
      report: undefined,
    })),
    record: assign(({ context: { attempt, history, report: before }, event }) => {
      if (event.type === 'run.scored') return {};
      const {
        status,
        harnessRunId: runId,
        detail,
        contextIndependent = before?.contextIndependent,
      } = event.report;
      return {
        report: { ...event.report, contextIndependent },
        history: [...history, { status, attempt, runId, detail, at: event.at }],
      };
    }),
    score: assign(({ context: { report }, event }) =>
      report && event.type === 'run.scored'
        ? { report: { ...report, qualityScore: event.qualityScore } }
        : {},
    ),
  },
}).createMachine({
  id: 'auditRun',
  context: { attempt: 1, earlier: [], history: [] },
  initial: 'planned',
  states: {
    planned: { on: { 'run.dispatched': step('dispatched'), 'run.running': step('running'), ...endings } },
    dispatched: { on: { 'run.running': step('running'), ...endings } },
    running: { on: endings },
    completed: { on: { 'run.scored': { guard: 'isUnscored', actions: 'score' } } },
    failed: { on: retries },
    cancelled: { on: retries },
  },
});

export type Run = Embedded<typeof auditRunMachine>;

export const runEvent = (report: RunReport, at: number): RunEvent => ({
  type: `run.${report.status}`,
  report,
  at,
});

export const isInFlight = ({ value }: Run) => value === 'dispatched' || value === 'running';
export const isOpen = (run: Run) => run.value === 'planned' || isInFlight(run);
export const endedBadly = ({ value }: Run) => value === 'failed' || value === 'cancelled';

/** Whether it can be started: for the first time, or as its one retry. */
export const canStart = (run: Run) =>
  run.value === 'planned' || (endedBadly(run) && run.context.attempt < MAX_ATTEMPTS);
