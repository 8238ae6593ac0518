import { assign, type SnapshotFrom, setup } from 'xstate';
import type { Concern } from '../concern.ts';
import type { SessionEvent, SessionInfo } from '../events.ts';
import type { Gate } from '../gates/gate.ts';
import { aged, editedPaths, type GateRuns, isCurrent, withRun } from '../gates/runs.ts';
import { describeGateRun } from '../gates/wording.ts';

export const MAX_STOP_REFUSALS = 2;

interface Context {
  /** The gates that must pass before a turn with edits ends. */
  gates: Gate[];
  runs: GateRuns;
  /** What to tell the agent about each gate whose last run did not pass. */
  complaints: Record<string, string>;
  /** Stops asked for in the whole session. */
  stops: number;
  /** Stops refused in this turn. */
  refusals: number;
  /** Why the last turn with edits ended unverified. */
  unverified?: string;
}

/** Has the gates run before a turn with edits ends, and bounds how often a stop is refused. */
export const stopMachine = setup({
  types: { context: {} as Context, events: {} as SessionEvent, input: {} as SessionInfo },
  guards: {
    isEdit: ({ event }) => editedPaths(event) !== undefined,
    wasRefused: ({ event }) => event.type === 'stop.judged' && event.verdict.decision === 'deny',
  },
  actions: {
    ageRuns: assign({ runs: ({ context }) => aged(context.runs) }),
    recordRun: assign(({ context, event }) => {
      if (event.type !== 'gate.finished') return {};
      const complaints = { ...context.complaints, [event.gateId]: describeGateRun(event) };
      return { runs: withRun(context.runs, event), complaints };
    }),
    countStop: assign({ stops: ({ context }) => context.stops + 1 }),
    countRefusal: assign({ refusals: ({ context }) => context.refusals + 1 }),
    resetRefusals: assign({ refusals: 0 }),
    recordEnding: assign(({ event }) =>
      event.type === 'stop.judged' ? { unverified: event.unverified } : {},
    ),
  },
}).createMachine({
  id: 'stop',
  context: ({ input }) => ({
    gates: input.parent ? [] : input.settings.gateRegistry.filter((gate) => gate.milestone),
    ...{ runs: {}, complaints: {}, stops: 0, refusals: 0 },
  }),
  initial: 'unchanged',
  states: {
    unchanged: {},
    changed: { on: { 'stop.requested': { target: 'awaitingGates', actions: 'countStop' } } },
    awaitingGates: {
      on: {
        'stop.judged': [
          { guard: 'wasRefused', target: 'changed', actions: 'countRefusal' },
          { target: 'unchanged', actions: 'recordEnding' },
        ],
        'effect.interrupted': { target: 'changed' },
      },
    },
  },
  on: {
    'call.finished': { guard: 'isEdit', target: '.changed', actions: 'ageRuns' },
    'files.changed': { guard: 'isEdit', target: '.changed', actions: 'ageRuns' },
    'gate.finished': { actions: 'recordRun' },
    'stop.judged': { guard: 'wasRefused', actions: 'countRefusal' },
    'user.prompted': { actions: 'resetRefusals' },
    'turn.ended': { actions: 'resetRefusals' },
  },
});

export type StopSnapshot = SnapshotFrom<typeof stopMachine>;

/** Whether one more stop may be refused in this turn. */
export const mayRefuseStop = ({ context }: StopSnapshot) => context.refusals < MAX_STOP_REFUSALS;

export const stop: Concern<typeof stopMachine> = {
  id: 'stop',
  version: 1,
  machine: stopMachine,
  governsSubagents: true,
  requests: ({ value, context: { gates, runs, stops } }) =>
    value === 'awaitingGates'
      ? gates
          .filter(({ id }) => !isCurrent(runs, id))
          .map((gate) => ({ kind: 'gate', id: `stop-${stops}-${gate.id}`, gate }))
      : [],
  objection({ value, context: { gates, runs, complaints } }) {
    if (value === 'unchanged') return undefined;
    const lines = gates.flatMap(({ id, command }) => {
      if (!isCurrent(runs, id)) return `Gate "${id}" has not run since the last edit. Run \`${command}\`.`;
      return runs[id]?.status === 'passed'
        ? []
        : `${complaints[id]}\nMake it pass, or tell the user that it does not.`;
    });
    return lines.join('\n') || undefined;
  },
  report: ({ context: { unverified, refusals } }) =>
    unverified ? `The last turn ended unverified: ${unverified}` : `${refusals} stops refused in this turn.`,
};
