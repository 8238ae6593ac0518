import { type ActionFunction, and, assign, type SnapshotFrom, setup } from 'xstate';
import type { SessionEvent, SessionInfo } from '../events.ts';
import { knowGate } from '../gates/gate.ts';
import { initialContext, type LoopContext } from './context.ts';
import { guards } from './guards.ts';
import { updates } from './updates.ts';

type Action = ActionFunction<
  LoopContext,
  SessionEvent,
  SessionEvent,
  undefined,
  never,
  never,
  never,
  never,
  never
>;

const actions = Object.fromEntries(
  Object.entries(updates).map(([name, update]) => [
    name,
    assign<LoopContext, SessionEvent, undefined, SessionEvent, never>(update),
  ]),
) as Record<keyof typeof updates, Action>;

const claiming = [
  { guard: 'claimIsUnsound', actions: 'refuseClaim' },
  { guard: 'claimRestates', actions: 'refuseRestatement' },
  { target: '#claimOpen', actions: 'openClaim' },
] as const;

const experimenting = [
  { guard: 'isListed', target: '#experimenting', actions: 'startExperiment' },
  { actions: 'refuseUnlisted' },
] as const;

const noteEdit = { guard: 'isEdit', actions: 'noteEdit' } as const;
const countEdit = { guard: 'isEdit', actions: ['noteEdit', 'countEditStep'] } as const;
const outOfTurn = { actions: 'refuseOutOfTurn' } as const;
const unarmed = { actions: 'answerPlainly' } as const;

/**
 * Lets the workspace change only under a claim that a gate can falsify. After a falsified claim it asks for rival
 * hypotheses and their experiments before the next one.
 */
export const falsificationMachine = setup({
  types: { context: {} as LoopContext, events: {} as SessionEvent, input: {} as SessionInfo },
  guards,
  actions,
}).createMachine({
  id: 'falsification',
  context: ({ input }) =>
    initialContext(
      input,
      input.settings.gateRegistry.map((gate) => knowGate(gate, input.workspace)),
    ),
  initial: 'disarmed',
  states: {
    disarmed: {
      initial: 'off',
      states: {
        off: {
          on: {
            'session.started': { guard: 'startsArmed', target: 'arming' },
            'plan.approved': { guard: 'hasGates', target: 'arming' },
          },
        },
        arming: { entry: 'noteWhoArms' },
      },
      on: {
        'loop.armed': { target: 'armed', actions: 'arm' },
        'claim.proposed': unarmed,
        'verification.requested': unarmed,
        'hypotheses.proposed': unarmed,
        'experiment.requested': unarmed,
      },
    },
    armed: {
      initial: 'inquiry',
      states: {
        inquiry: {
          initial: 'awaitingClaim',
          always: [
            {
              guard: and(['frontierIsExhausted', 'mayChallenge']),
              target: 'exhausted.awaitingChallenger',
              actions: 'noteExhaustion',
            },
            { guard: 'frontierIsExhausted', target: 'exhausted', actions: 'noteExhaustion' },
          ],
          states: {
            awaitingClaim: { on: { 'claim.proposed': claiming } },
            claimOpen: {
              id: 'claimOpen',
              initial: 'editing',
              states: {
                editing: {
                  on: {
                    'verification.requested': { target: 'verifying', actions: 'answerPlainly' },
                    'stop.requested': { guard: 'gateIsStale', target: 'verifying' },
                    'step.started': { guard: 'editStepsSpent', target: 'verifying', actions: 'beginStep' },
                    'gate.finished': { guard: 'isBaseline', actions: ['recordRun', 'setBaseline'] },
                  },
                },
                verifying: {
                  entry: 'countRequest',
                  on: {
                    'verification.requested': { actions: 'answerPlainly' },
                    'effect.interrupted': {
                      guard: 'isOwnRequest',
                      target: 'editing',
                      actions: 'reportInterruption',
                    },
                  },
                },
              },
              on: {
                'call.finished': countEdit,
                'files.changed': countEdit,
                'gate.finished': [
                  {
                    guard: and(['corroborates', 'clearsTheLoop']),
                    target: '#disarming',
                    actions: ['settleClaim', 'recordRun', 'noteGatePassed'],
                  },
                  { guard: 'corroborates', target: 'awaitingClaim', actions: ['settleClaim', 'recordRun'] },
                  { guard: 'falsifies', target: 'frontier', actions: ['settleClaim', 'recordRun'] },
                  { guard: 'leavesOpen', target: '.editing', actions: ['settleClaim', 'recordRun'] },
                ],
              },
            },
            frontier: {
              initial: 'awaitingHypotheses',
              states: {
                awaitingHypotheses: {},
                awaitingExperiment: {
                  id: 'awaitingExperiment',
                  always: [
                    { guard: 'roundIsDecided', target: 'awaitingRepair' },
                    { guard: 'roundIsSpent', target: 'awaitingHypotheses', actions: 'reportUndecided' },
                  ],
                },
                experimenting: {
                  id: 'experimenting',
                  entry: 'countRequest',
                  on: {
                    'experiment.finished': { target: 'awaitingExperiment', actions: 'settleExperiment' },
                    'effect.interrupted': {
                      guard: 'isOwnRequest',
                      target: 'awaitingExperiment',
                      actions: 'reportInterruption',
                    },
                  },
                },
                awaitingRepair: { on: { 'claim.proposed': claiming } },
              },
              on: { 'experiment.requested': experimenting },
            },
          },
          on: {
            'hypotheses.proposed': [
              { guard: 'needsNoHypotheses', ...outOfTurn },
              { guard: 'tooFewRivals', actions: 'refuseLoneHypothesis' },
              { guard: 'lacksNovelty', actions: 'refuseStaleHypotheses' },
              { target: '.frontier.awaitingExperiment', actions: 'openRound' },
            ],
            'call.judged': { guard: 'wasRefusedHere', actions: 'countViolation' },
            'step.started': { guard: 'stepLeftMarks', actions: 'beginStep' },
          },
        },
        exhausted: {
          initial: 'awaitingHuman',
          states: {
            awaitingChallenger: {
              entry: ['countRequest', 'countChallenge'],
              on: {
                'challenge.finished': [
                  {
                    guard: 'challengerBringsRivals',
                    target: '#awaitingExperiment',
                    actions: 'adoptChallenge',
                  },
                  { target: 'awaitingHuman' },
                ],
                'effect.interrupted': { guard: 'isOwnRequest', target: 'awaitingHuman' },
              },
            },
            awaitingHuman: {
              entry: 'countRequest',
              on: {
                'human.unavailable': [
                  { guard: 'isStrict', target: 'latched' },
                  { target: '#disarming', actions: 'noteNobodyToAsk' },
                ],
                'effect.interrupted': { guard: 'isOwnRequest', target: 'latched' },
              },
            },
            latched: { entry: 'announceLatch' },
          },
          on: { 'loop.resumed': { target: 'inquiry', actions: 'resume' } },
        },
        disarming: { id: 'disarming' },
      },
      on: {
        'loop.disarmed': { target: 'disarmed', actions: 'disarm' },
        'gate.finished': {
          guard: and(['armedOnStall', 'clearsTheLoop']),
          target: '.disarming',
          actions: ['recordRun', 'noteGatePassed'],
        },
        'claim.proposed': outOfTurn,
        'verification.requested': outOfTurn,
        'hypotheses.proposed': outOfTurn,
        'experiment.requested': outOfTurn,
      },
    },
  },
  on: {
    'call.finished': noteEdit,
    'files.changed': noteEdit,
    'gate.finished': { actions: 'recordRun' },
    'user.prompted': { actions: 'noteTask' },
    'claim.advised': { actions: 'noteVariant' },
    'notices.delivered': { actions: 'forgetNotices' },
  },
});

export type LoopSnapshot = SnapshotFrom<typeof falsificationMachine>;
