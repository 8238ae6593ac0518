import { and, assign, not, setup } from 'xstate';
import type { Concern, Notice } from '../concern.ts';
import type { SessionEvent, SessionInfo } from '../events.ts';
import { withNotice } from '../notices.ts';
import type { UserRule } from './feedforward.ts';
import { opinionOn } from './findings.ts';
import { networkError, usesNetwork } from './network.ts';
import * as say from './wording.ts';

interface Context {
  /** The user's change to the `network-unstable` advice. */
  network?: UserRule;
  /** Calls that a rule stopped or put to the user, and the last such rule. */
  stopped: number;
  lastRule?: string;
  /** The call that waits for a person. */
  asking?: string;
  /** The rules that have given their advice since the user last spoke. */
  advised: string[];
  notices: Notice[];
}

const adviceIn = (context: Context, event: SessionEvent) =>
  event.type === 'call.judged' && event.verdict.decision !== 'deny'
    ? (event.call.findings ?? []).filter(
        ({ action, rule }) => action === 'advise' && !context.advised.includes(rule),
      )
    : [];

/** Stops calls that would lose something, and advises once when the network fails. */
export const guardMachine = setup({
  types: { context: {} as Context, events: {} as SessionEvent, input: {} as SessionInfo },
  guards: {
    wouldLoseSomething: ({ event }) =>
      event.type === 'call.judged' && (opinionOn(event.call)?.decision ?? 'allow') !== 'allow',
    isAnotherCall: ({ context, event }) => event.type === 'call.judged' && event.call.id !== context.asking,
    hasAdvice: ({ context, event }) => adviceIn(context, event).length > 0,
    usedNetwork: ({ context, event }) =>
      event.type === 'call.finished' && usesNetwork(event, context.network),
    networkFailed: ({ event }) => event.type === 'call.finished' && networkError(event) !== undefined,
  },
  actions: {
    rememberQuestion: assign(({ event }) =>
      event.type === 'approval.requested' ? { asking: event.callId } : {},
    ),
    count: assign(({ context, event }) =>
      event.type === 'call.judged'
        ? { stopped: context.stopped + 1, lastRule: opinionOn(event.call)?.rule }
        : {},
    ),
    advise: assign(({ context, event }) => {
      const advice = adviceIn(context, event);
      return {
        advised: [...context.advised, ...advice.map(({ rule }) => rule)],
        notices: advice.reduce(
          (all, { rule, text, safer }) => withNotice(all, rule, `${text} ${safer}`.trim()),
          context.notices,
        ),
      };
    }),
    adviseOnNetwork: assign(({ context, event }) => {
      const evidence = (event.type === 'call.finished' && networkError(event)) || '';
      return {
        notices: withNotice(
          context.notices,
          'network-unstable',
          say.networkAdvice(evidence, context.network?.action),
        ),
      };
    }),
    forgetAdvice: assign({ advised: [] }),
    forgetNotices: assign({ notices: [] }),
  },
}).createMachine({
  id: 'guard',
  context: ({ input }) => ({
    network: input.settings.feedforward.findLast(({ id }) => id === 'network-unstable'),
    stopped: 0,
    advised: [],
    notices: [],
  }),
  type: 'parallel',
  states: {
    calls: {
      initial: 'watching',
      states: {
        watching: {},
        awaitingApproval: {
          on: {
            'call.judged': { guard: 'isAnotherCall' },
            'turn.ended': 'watching',
            'session.resumed': 'watching',
          },
        },
        stoppedLastCall: {},
      },
      on: {
        'approval.requested': { target: '.awaitingApproval', actions: 'rememberQuestion' },
        'call.judged': [
          { guard: 'wouldLoseSomething', target: '.stoppedLastCall', actions: 'count' },
          { guard: 'hasAdvice', target: '.watching', actions: 'advise' },
          { target: '.watching' },
        ],
        'user.prompted': { actions: 'forgetAdvice' },
        'notices.delivered': { actions: 'forgetNotices' },
      },
    },
    network: {
      initial: 'steady',
      states: {
        steady: {
          on: {
            'call.finished': {
              guard: and(['usedNetwork', 'networkFailed']),
              target: 'unstable',
              actions: 'adviseOnNetwork',
            },
          },
        },
        unstable: {
          on: { 'call.finished': { guard: and(['usedNetwork', not('networkFailed')]), target: 'steady' } },
        },
      },
    },
  },
});

export const guard: Concern<typeof guardMachine> = {
  id: 'guard',
  version: 1,
  machine: guardMachine,
  ignores: (event, { value, context }) =>
    event.type === 'call.judged'
      ? value.calls === 'watching' && !event.call.findings
      : event.type === 'call.finished' && !usesNetwork(event, context.network),
  verdict: (_, call) => opinionOn(call),
  report({ value, context: { stopped, lastRule } }) {
    const calls =
      stopped === 0 ? 'No call was stopped.' : `Calls stopped: ${stopped}, the last by ${lastRule}.`;
    const waiting = value.calls === 'awaitingApproval' ? " One awaits the user's approval." : '';
    return calls + waiting + (value.network === 'unstable' ? ' The network is failing.' : '');
  },
};
