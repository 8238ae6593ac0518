import { and, assign, setup } from 'xstate';
import type { ToolCall } from '../calls/call.ts';
import type { Concern, Notice } from '../concern.ts';
import type { SessionEvent, SessionInfo } from '../events.ts';
import type { Gear } from '../gear/events.ts';
import { withNotice } from '../notices.ts';

interface Context {
  /** The limit in the fast gear. */
  widest: number;
  limit: number;
  /** Counted calls in this step. */
  calls: number;
  notices: Notice[];
}

const OPENING: Record<Gear, number> = { fast: 1, deep: 0.8, conservative: 0.6 };

const isCounted = ({ kind, changes, experiment }: ToolCall) =>
  (changes && !experiment) || kind === 'delegate';

/** Warns once when one step makes more changes than the gear allows. It never cuts a call. */
export const valveMachine = setup({
  types: { context: {} as Context, events: {} as SessionEvent, input: {} as SessionInfo },
  guards: {
    isCounted: ({ event }) =>
      event.type === 'call.judged' && event.verdict.decision !== 'deny' && isCounted(event.call),
    atLimit: ({ context }) => context.calls >= context.limit,
  },
  actions: {
    count: assign({ calls: ({ context }) => context.calls + 1 }),
    reset: assign({ calls: 0 }),
    followGear: assign(({ context, event }) =>
      event.type === 'gear.shifted'
        ? { limit: Math.max(Math.round(context.widest * OPENING[event.gear]), 1) }
        : {},
    ),
    warn: assign({
      notices: ({ context: { notices, limit } }) =>
        withNotice(
          notices,
          'valve',
          `That step made more than ${limit} calls that can change things. None was cut. Check their results before making more.`,
        ),
    }),
    forgetNotices: assign({ notices: [] }),
  },
}).createMachine({
  id: 'valve',
  context: ({ input }) => {
    const widest = input.settings.stability.maxToolCallsPerTurn;
    return { widest, limit: widest, calls: 0, notices: [] };
  },
  initial: 'withinLimit',
  states: {
    withinLimit: {
      on: {
        'call.judged': [
          { guard: and(['isCounted', 'atLimit']), target: 'overLimit', actions: ['count', 'warn'] },
          { guard: 'isCounted', actions: 'count' },
        ],
        'step.started': { actions: 'reset' },
      },
    },
    overLimit: {
      on: {
        'call.judged': { guard: 'isCounted', actions: 'count' },
        'step.started': { target: 'withinLimit', actions: 'reset' },
      },
    },
  },
  on: {
    'gear.shifted': { actions: 'followGear' },
    'notices.delivered': { actions: 'forgetNotices' },
  },
});

export const valve: Concern<typeof valveMachine> = {
  id: 'valve',
  version: 1,
  machine: valveMachine,
  ignores: (event, { context }) =>
    event.type === 'call.judged'
      ? !isCounted(event.call)
      : event.type === 'step.started' && context.calls === 0,
  report: ({ context }) => `${context.calls} of ${context.limit} counted calls in this step.`,
};
