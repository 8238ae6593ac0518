import { and, assign, not, type SnapshotFrom, setup } from 'xstate';
import type { ToolCall } from '../calls/call.ts';
import type { SessionEvent, SessionInfo } from '../events.ts';
import { editedPaths } from '../gates/runs.ts';
import { withNotice } from '../notices.ts';
import {
  ARMING_ROUNDS,
  CLEAR_LADDER,
  failingFor,
  GRACE_REPEATS,
  initialContext,
  MAX_REFUSALS,
  NOTICE_ROUNDS,
  OVER_AT,
  type ProgressContext,
  STALL_AT,
} from './context.ts';
import { chooseGate, takeGateRun, takeRefusal, takeResult } from './updates.ts';
import * as say from './wording.ts';

/** Talking to the user and to Steersman is always open, and so is what Steersman runs itself. */
export const isWork = ({ kind, experiment }: ToolCall) =>
  kind !== 'own' && kind !== 'question' && !experiment;

const reopen = { actions: 'allowRepeats' } as const;

/**
 * Notices when results stop being new, refuses calls that then repeat verbatim, and at last ends the turn. When a
 * check keeps failing the same way, it arms the falsification loop with that check until the failure ends.
 */
export const progressMachine = setup({
  types: { context: {} as ProgressContext, events: {} as SessionEvent, input: {} as SessionInfo },
  guards: {
    isWork: ({ event }) => 'call' in event && isWork(event.call),
    wasRefused: ({ event }) => event.type === 'call.judged' && event.verdict.decision === 'deny',
    isSpentCall: ({ context, event }) => 'call' in event && context.spent.includes(event.call.digest),
    isEdit: ({ event }) => editedPaths(event) !== undefined,
    nothingIsNew: ({ context }) => context.staleness >= STALL_AT || !!failingFor(context, NOTICE_ROUNDS),
    thingsAreNewAgain: ({ context }) => context.staleness <= OVER_AT && !failingFor(context, NOTICE_ROUNDS),
    noticeIsIgnored: ({ context }) => context.ignored >= GRACE_REPEATS,
    refusalsAreIgnored: ({ context }) => context.refusals >= MAX_REFUSALS,
    checkKeepsFailing: ({ context }) => !!failingFor(context, ARMING_ROUNDS),
    failureHasEnded: ({ context: { failures, gate } }) =>
      !failures.some(({ command, rounds }) => command === gate?.canonical && rounds >= ARMING_ROUNDS),
  },
  actions: {
    takeResult: assign(takeResult),
    takeRefusal: assign(takeRefusal),
    takeGateRun: assign(takeGateRun),
    chooseGate: assign(chooseGate),
    countEdit: assign({ edits: ({ context }) => context.edits + 1, spent: [] }),
    countRefusal: assign({ refusals: ({ context }) => context.refusals + 1 }),
    resetRefusals: assign({ refusals: 0 }),
    allowRepeats: assign({ spent: [] }),
    clearLadder: assign({ ...CLEAR_LADDER, notices: [] }),
    giveNotice: assign(({ context }) => ({
      ignored: 0,
      refusals: 0,
      notices: withNotice(context.notices, 'stall', say.stalled(context)),
    })),
    dropEvidence: assign({ repeats: [], spent: [] }),
    noteFailureEnded: assign({ release: say.FAILURE_ENDED }),
    noteUserSpoke: assign({ release: say.USER_SPOKE }),
    dropGate: assign({ gate: undefined, release: undefined, failures: [], staleness: 0 }),
    forgetNotices: assign({ notices: [] }),
  },
}).createMachine({
  id: 'progress',
  context: ({ input }) => initialContext(input),
  type: 'parallel',
  states: {
    ladder: {
      initial: 'flowing',
      states: {
        flowing: { always: { guard: 'nothingIsNew', target: 'stalled' } },
        stalled: {
          entry: 'giveNotice',
          exit: 'dropEvidence',
          initial: 'noticed',
          always: { guard: 'thingsAreNewAgain', target: 'flowing' },
          states: {
            noticed: { always: { guard: 'noticeIsIgnored', target: 'refusing' } },
            refusing: {
              always: { guard: 'refusalsAreIgnored', target: 'endingTurn' },
              on: { 'call.judged': { guard: and(['wasRefused', 'isSpentCall']), actions: 'countRefusal' } },
            },
            endingTurn: {
              always: { guard: not('refusalsAreIgnored'), target: 'refusing' },
              on: { 'turn.ended': { actions: 'resetRefusals' } },
            },
          },
        },
      },
      on: {
        'call.finished': { guard: 'isWork', actions: 'takeResult' },
        'call.judged': { guard: and(['wasRefused', 'isWork']), actions: 'takeRefusal' },
        'files.changed': { guard: 'isEdit', actions: 'countEdit' },
        'user.prompted': { target: '.flowing', actions: 'clearLadder' },
        // After any of these, an old call may get a new answer, or be just what Steersman asks for.
        'claim.proposed': reopen,
        'verification.requested': reopen,
        'experiment.requested': reopen,
        'loop.resumed': reopen,
        'loop.disarmed': reopen,
        'stop.judged': reopen,
        'notices.delivered': { actions: 'forgetNotices' },
      },
    },
    loop: {
      initial: 'watching',
      states: {
        watching: {
          always: { guard: 'checkKeepsFailing', target: 'arming', actions: 'chooseGate' },
          on: { 'loop.armed': 'armedElsewhere' },
        },
        arming: { on: { 'loop.armed': 'armed' } },
        armed: {
          always: { guard: 'failureHasEnded', target: 'disarming', actions: 'noteFailureEnded' },
          on: {
            'gate.finished': { actions: 'takeGateRun' },
            'user.prompted': { target: 'disarming', actions: 'noteUserSpoke' },
          },
        },
        disarming: {},
        armedElsewhere: {},
      },
      on: { 'loop.disarmed': { target: '.watching', actions: 'dropGate' } },
    },
  },
});

export type ProgressSnapshot = SnapshotFrom<typeof progressMachine>;
