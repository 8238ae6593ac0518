import { and, assign, type SnapshotFrom, setup } from 'xstate';
import { editsAfterCheck, touchesCode } from '../checks/edits.ts';
import type { Concern } from '../concern.ts';
import type { SessionEvent, SessionInfo } from '../events.ts';
import { gateStatus } from '../gates/gate.ts';
import { editedPaths, isCurrent } from '../gates/runs.ts';
import {
  afterEdit,
  afterGate,
  checkIn,
  type Input,
  initialContext,
  type StopContext,
  withCheck,
  withoutRemoved,
} from './context.ts';
import { doubts } from './wording.ts';

function isCodeEdit({ context, event }: Input): boolean {
  const paths = editedPaths(event);
  return paths !== undefined && touchesCode(paths, context.workspace);
}

/** Whether an event changes the code, or what is known about it. */
function isNews({ context, event }: Input): boolean {
  if (event.type === 'gate.finished') {
    const before = context.runs[event.gateId];
    return before?.stale !== false || before.status !== gateStatus(event.outcome);
  }
  const check = event.type === 'call.finished' && checkIn(event.call, event.outcome);
  if (!check) return isCodeEdit({ context, event });
  const before = context.checks.at(-1);
  return before?.editedSince !== undefined || before?.status !== check.status;
}

const hasResults = ({ context }: Pick<Input, 'context'>) =>
  context.checks.length > 0 || Object.keys(context.runs).length > 0;

const news = { guard: 'isNews', target: 'refusedOnceThenChanged' } as const;

/**
 * Holds the end of a turn that changed code until the work is verified. It refuses twice at most, and a second time
 * only after something has changed.
 */
export const stopMachine = setup({
  types: { context: {} as StopContext, events: {} as SessionEvent, input: {} as SessionInfo },
  guards: {
    isAgentsCodeEdit: (input) => isCodeEdit(input) && !('by' in input.event && input.event.by === 'user'),
    isCodeEdit,
    isNews,
    ranCheck: ({ event }) => event.type === 'call.finished' && !!checkIn(event.call, event.outcome),
    wasRefused: ({ event }) => event.type === 'stop.judged' && event.verdict.decision === 'deny',
    endsUnverified: ({ event }) => event.type === 'stop.judged' && event.unverified !== undefined,
    hasResults,
  },
  actions: {
    ageResults: assign(afterEdit),
    recordGate: assign(afterGate),
    recordCheck: assign(({ context, event }) => {
      if (event.type !== 'call.finished') return {};
      const check = checkIn(event.call, event.outcome);
      const checks = check ? withCheck(context.checks, check) : context.checks;
      return {
        checks: withoutRemoved(checks, event.call),
        justChecked: checks !== context.checks && !editsAfterCheck(event.call),
      };
    }),
    moveOn: assign(({ context, event }) => ({
      justChecked: false,
      checks: event.type === 'call.finished' ? withoutRemoved(context.checks, event.call) : context.checks,
    })),
    noteStallGate: assign(({ event }) =>
      event.type === 'loop.armed' && event.by === 'stall' ? { stallGate: event.gates[0] } : {},
    ),
    countStop: assign({ stops: ({ context }) => context.stops + 1 }),
    recordEnding: assign(({ event }) =>
      event.type === 'stop.judged' ? { unverified: event.unverified } : {},
    ),
    recordCutOff: assign({ unverified: ({ context }) => doubts(context) ?? context.unverified }),
  },
}).createMachine({
  id: 'stop',
  context: ({ input }) => initialContext(input),
  type: 'parallel',
  states: {
    work: {
      initial: 'unchanged',
      states: {
        unchanged: {
          on: {
            'call.finished': { guard: 'isAgentsCodeEdit', target: 'changed', actions: 'ageResults' },
            'files.changed': { guard: 'isAgentsCodeEdit', target: 'changed', actions: 'ageResults' },
            'stop.judged': { guard: 'endsUnverified', actions: 'recordEnding' },
          },
        },
        changed: {
          initial: 'working',
          states: {
            working: { on: { 'stop.requested': { target: 'awaitingGates', actions: 'countStop' } } },
            awaitingGates: { on: { 'effect.interrupted': 'working' } },
          },
          on: {
            'stop.judged': [
              { guard: 'wasRefused', target: '.working' },
              { target: 'unchanged', actions: 'recordEnding' },
            ],
            'turn.ended': { target: 'unchanged', actions: 'recordCutOff' },
          },
        },
      },
      on: {
        'call.finished': [
          { guard: 'ranCheck', actions: 'recordCheck' },
          { guard: and(['hasResults', 'isCodeEdit']), actions: 'ageResults' },
          { guard: 'hasResults', actions: 'moveOn' },
        ],
        'files.changed': { guard: 'isCodeEdit', actions: 'ageResults' },
        'gate.finished': { actions: 'recordGate' },
        'loop.armed': { actions: 'noteStallGate' },
      },
    },
    patience: {
      initial: 'notRefused',
      states: {
        notRefused: { on: { 'stop.judged': { guard: 'wasRefused', target: 'refusedOnce' } } },
        refusedOnce: {
          on: {
            'call.finished': news,
            'files.changed': news,
            'gate.finished': news,
            'claim.proposed': 'refusedOnceThenChanged',
            'hypotheses.proposed': 'refusedOnceThenChanged',
            'experiment.finished': 'refusedOnceThenChanged',
            'task.updated': 'refusedOnceThenChanged',
          },
        },
        refusedOnceThenChanged: { on: { 'stop.judged': { guard: 'wasRefused', target: 'refusedTwice' } } },
        refusedTwice: {},
      },
      on: { 'user.prompted': '.notRefused', 'turn.ended': '.notRefused' },
    },
  },
});

export type StopSnapshot = SnapshotFrom<typeof stopMachine>;

/** Whether one more stop may be refused in this turn. */
export const mayRefuseStop = ({ value: { patience } }: StopSnapshot) =>
  patience === 'notRefused' || patience === 'refusedOnceThenChanged';

export const stop: Concern<typeof stopMachine> = {
  id: 'stop',
  version: 2,
  machine: stopMachine,
  governsSubagents: true,
  ignores: (event, { context }) =>
    event.type === 'call.finished' &&
    event.call.kind !== 'edit' &&
    !event.call.shell?.check &&
    !hasResults({ context }),
  requests({ value: { work }, context: { gates, runs, stops } }) {
    if (work === 'unchanged' || work.changed !== 'awaitingGates') return [];
    return gates
      .filter(({ id }) => !isCurrent(runs, id))
      .map((gate) => ({ kind: 'gate', id: `stop-${stops}-${gate.id}`, gate }));
  },
  objection: ({ value, context }) => (value.work === 'unchanged' ? undefined : doubts(context)),
  report({ value, context: { unverified } }) {
    if (unverified) return `The last turn with edits ended unverified: ${unverified}`;
    return value.work === 'unchanged' ? 'No edit awaits a check.' : 'This turn has changed code.';
  },
};
