import { assign, not, type SnapshotFrom, setup } from 'xstate';
import type { Concern, Notice } from '../concern.ts';
import type { SessionEvent, SessionInfo } from '../events.ts';
import { withNotice } from '../notices.ts';
import { percent } from '../quantities.ts';
import type { Gear } from './events.ts';
import { CALM_RESULTS, type Control, measure, NO_SIGNAL, oscillates, type Signal } from './signal.ts';
import * as say from './wording.ts';

export const MANUAL_GEAR_MS = 60_000;

interface Context {
  control: Control;
  signal: Signal;
  /** How many results there were at the last shift. One result moves the gear by one at most. */
  shiftedAfter: number;
  /** The gear that the model chose, and when that lapses. */
  manual?: { gear: Gear; until: number };
  /** The gear in force, as the journal was last told. */
  engaged: { gear: Gear; by?: string; at?: number };
  notices: Notice[];
}

/** Filters the failure rate, shifts gear with hysteresis, and announces divergence and oscillation once an episode. */
export const gearMachine = setup({
  types: { context: {} as Context, events: {} as SessionEvent, input: {} as SessionInfo },
  guards: {
    isAgentsWork: ({ event }) => event.type === 'call.finished' && event.call.kind !== 'own',
    rateIsHigh: ({ context: { signal, control, shiftedAfter } }) =>
      signal.rate >= control.escalateAt && signal.results > shiftedAfter,
    rateStayedLow: ({ context }) => context.signal.calm >= CALM_RESULTS,
    failsInARow: ({ context }) => context.signal.streak >= context.control.divergenceStreak,
    resultsAlternate: ({ context }) => oscillates(context.signal, context.control),
    choiceLapsed: ({ context, event }) => event.at >= (context.manual?.until ?? 0),
  },
  actions: {
    measure: assign(({ context, event }) =>
      event.type === 'call.finished' ? { signal: measure(context.signal, event, context.control) } : {},
    ),
    shift: assign(({ context: { signal } }) => ({
      signal: { ...signal, calm: 0 },
      shiftedAfter: signal.results,
    })),
    holdChoice: assign(({ event }) =>
      event.type === 'gear.chosen' ? { manual: { gear: event.gear, until: event.at + MANUAL_GEAR_MS } } : {},
    ),
    dropChoice: assign({ manual: undefined }),
    engage: assign(({ context, event }) => {
      if (event.type !== 'gear.shifted') return {};
      const { gear, by, at } = event;
      const notices =
        by === 'model' ? context.notices : withNotice(context.notices, 'gear', say.shifted(event));
      return { engaged: { gear, by, at }, notices };
    }),
    announceDivergence: assign({
      notices: ({ context }) => withNotice(context.notices, 'divergence', say.diverging(context.signal)),
    }),
    announceOscillation: assign({
      notices: ({ context }) => withNotice(context.notices, 'oscillation', say.oscillating(context.signal)),
    }),
    forgetNotices: assign({ notices: [] }),
  },
}).createMachine({
  id: 'gear',
  context: ({ input }) => ({
    control: input.settings.control,
    signal: NO_SIGNAL,
    shiftedAfter: 0,
    engaged: { gear: 'fast' },
    notices: [],
  }),
  type: 'parallel',
  states: {
    gear: {
      initial: 'fast',
      states: {
        fast: { always: { guard: 'rateIsHigh', target: 'deep', actions: 'shift' } },
        deep: {
          always: [
            { guard: 'rateIsHigh', target: 'conservative', actions: 'shift' },
            { guard: 'rateStayedLow', target: 'fast', actions: 'shift' },
          ],
        },
        conservative: { always: { guard: 'rateStayedLow', target: 'deep', actions: 'shift' } },
      },
      on: {
        'call.finished': { guard: 'isAgentsWork', actions: 'measure' },
        'gear.shifted': { actions: 'engage' },
        'notices.delivered': { actions: 'forgetNotices' },
      },
    },
    selector: {
      initial: 'automatic',
      states: {
        automatic: {},
        manual: {
          on: {
            'step.started': { guard: 'choiceLapsed', target: 'automatic', actions: 'dropChoice' },
            'call.finished': { guard: 'choiceLapsed', target: 'automatic', actions: 'dropChoice' },
          },
        },
      },
      on: { 'gear.chosen': { target: '.manual', actions: 'holdChoice' } },
    },
    trend: {
      initial: 'converging',
      states: {
        converging: { always: { guard: 'failsInARow', target: 'diverging' } },
        diverging: {
          entry: 'announceDivergence',
          always: { guard: not('failsInARow'), target: 'converging' },
        },
      },
    },
    rhythm: {
      initial: 'steady',
      states: {
        steady: { always: { guard: 'resultsAlternate', target: 'oscillating' } },
        oscillating: {
          entry: 'announceOscillation',
          always: { guard: not('resultsAlternate'), target: 'steady' },
        },
      },
    },
  },
});

export type GearSnapshot = SnapshotFrom<typeof gearMachine>;

export const gear: Concern<typeof gearMachine> = {
  id: 'gear',
  version: 1,
  machine: gearMachine,
  ignores: ({ type }, { context }) => type === 'step.started' && !context.manual,
  followUp({ value, context: { manual, engaged, signal } }) {
    const wanted = manual?.gear ?? value.gear;
    if (wanted === engaged.gear) return undefined;
    return { type: 'gear.shifted', gear: wanted, by: manual ? 'model' : 'failure rate', rate: signal.rate };
  },
  report: ({ context: { engaged, manual, signal } }) =>
    `The gear is ${engaged.gear}${manual ? ', chosen by the model' : ''}; the recent failure rate is ${percent(signal.rate)}.`,
};
