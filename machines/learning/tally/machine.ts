import { assign, setup } from 'xstate';
import type { Concern } from '../../concern.ts';
import type { SessionEvent, SessionInfo } from '../../events.ts';
import { falsification } from '../../falsification/concern.ts';
import { gateStatus } from '../../gates/gate.ts';
import { plural } from '../../quantities.ts';
import { checkIn } from '../../stop/context.ts';
import { kindOfClaim } from '../kinds.ts';
import { emptyTally, type Incident, TALLY_VERSION } from './tally.ts';
import * as update from './updates.ts';

const count = (incident: Incident) => ({ type: 'countIncident', params: { incident } }) as const;
const refusal = { guard: 'wasRefused', actions: count('refusals') } as const;

/** Counts what happens in a session, from observed results alone. It has no opinion, and tells the model nothing. */
export const tallyMachine = setup({
  types: { context: {} as update.TallyContext, events: {} as SessionEvent, input: {} as SessionInfo },
  guards: {
    wasRefused: ({ event }) => 'verdict' in event && event.verdict.decision === 'deny',
    isUnverified: ({ event }) => event.type === 'stop.judged' && event.unverified !== undefined,
    tellsOfStall: ({ event }) =>
      event.type === 'notices.delivered' &&
      [...event.notices, ...(event.withheld ?? [])].some(({ kind }) => kind === 'stall'),
    asksHuman: ({ event }) => event.type === 'effect.started' && event.kind === 'question',
    mayRunGate: ({ context, event }) =>
      event.type === 'call.judged'
        ? !!event.call.shell && context.tally.gates.length > 0
        : event.type === 'effect.started' && event.kind === 'gate',
    gateFailed: ({ event }) => event.type === 'gate.finished' && gateStatus(event.outcome) === 'failed',
    ranCheck: ({ event }) => {
      if (event.type !== 'call.finished') return false;
      const { call, outcome } = event;
      const check = call.cwd === undefined && checkIn(call, outcome);
      return !!check && check.command !== undefined && check.status !== 'unfinished';
    },
  },
  actions: {
    noteStart: assign({ tally: ({ context, event }) => ({ ...context.tally, startedAt: event.at }) }),
    startAfresh: assign(({ context, event }) => update.startAfresh(context, event)),
    noteDay: assign(({ context, event }) => update.countOnDay(context, event)),
    countIncident: assign(({ context, event }, { incident }: { incident: Incident }) =>
      update.countOnDay(context, event, incident),
    ),
    learnGates: assign(({ context, event }) =>
      event.type === 'loop.armed' ? update.learnGates(context, event) : {},
    ),
    noteGateStart: assign({ gateStartedAt: ({ event }) => event.at }),
    noteDue: assign(({ context, event }) =>
      event.type === 'gate.due' ? { due: [...new Set([...context.due, event.gateId])] } : {},
    ),
    countGateRun: assign(({ context, event }) =>
      event.type === 'gate.finished' ? update.countGateRun(context, event) : {},
    ),
    noteFailureAtStop: assign(({ context, event }) =>
      'gateId' in event ? { failedAtStop: [...new Set([...context.failedAtStop, `${event.gateId}`])] } : {},
    ),
    countCheck: assign(({ context, event }) =>
      event.type === 'call.finished' ? update.countCheck(context, event) : {},
    ),
    noteAdvice: assign(({ event }) => (event.type === 'claim.advised' ? { advice: event } : {})),
    countClaim: assign(({ context, event }) =>
      event.type === 'claim.settled' ? update.countClaim(context, event) : {},
    ),
    rewardInquiry: assign(({ context, event }) => update.rewardInquiry(context, event)),
    closeTurn: assign(({ context }) => update.closeTurn(context)),
  },
}).createMachine({
  id: 'tally',
  context: ({ input }) => ({ tally: emptyTally(input), due: [], failedAtStop: [] }),
  initial: 'awaitingStop',
  states: {
    awaitingStop: { on: { 'stop.requested': 'awaitingTurnEnd' } },
    awaitingTurnEnd: {
      on: { 'gate.finished': { guard: 'gateFailed', actions: ['countGateRun', 'noteFailureAtStop'] } },
    },
  },
  on: {
    'session.started': { actions: ['noteStart', 'noteDay'] },
    'session.forked': { target: '.awaitingStop', actions: ['startAfresh', 'noteDay'] },
    'call.judged': [refusal, { guard: 'mayRunGate', actions: 'noteGateStart' }],
    'call.finished': { guard: 'ranCheck', actions: 'countCheck' },
    'stop.judged': [refusal, { guard: 'isUnverified', actions: count('unverified') }],
    'notices.delivered': { guard: 'tellsOfStall', actions: count('stalls') },
    'effect.started': [
      { guard: 'asksHuman', actions: [count('escalations'), 'rewardInquiry'] },
      { guard: 'mayRunGate', actions: 'noteGateStart' },
    ],
    'loop.armed': { actions: 'learnGates' },
    'gate.due': { actions: 'noteDue' },
    'gate.finished': { actions: 'countGateRun' },
    'claim.advised': { actions: 'noteAdvice' },
    'claim.settled': { actions: ['rewardInquiry', 'countClaim'] },
    'turn.ended': { target: '.awaitingStop', actions: ['noteDay', 'rewardInquiry', 'closeTurn'] },
  },
});

export const tally: Concern<typeof tallyMachine> = {
  id: 'tally',
  version: TALLY_VERSION,
  machine: tallyMachine,
  ignores(event, _, { settings, recorded }) {
    if (event.type !== 'call.judged' && event.type !== 'call.finished') return false;
    if (recorded || event.call.shell?.check) return recorded === true;
    return (
      event.type === 'call.finished' ||
      !(event.verdict.decision === 'deny' || (event.call.shell && settings.gateRegistry.length > 0))
    );
  },
  followUp({ context }, peers) {
    const claim = peers.find(falsification)?.context.claims.at(-1);
    if (!claim || claim.status === 'open' || claim.id === context.settled) return undefined;
    const { id, rootCause, status, predictedOutcome, touchedChecks } = claim;
    const repaired = status === 'corroborated' && predictedOutcome && !touchedChecks;
    return { type: 'claim.settled', id, kind: kindOfClaim(rootCause), rootCause, status, repaired };
  },
  report({ context: { tally: counts } }) {
    const runs = counts.gates.reduce((all, gate) => all + gate.passed + gate.failed + gate.inconclusive, 0);
    const claims = Object.values(counts.claims).reduce((all, { of }) => all + of, 0);
    return `Counted for the insights: ${plural(runs, 'gate run')} and ${plural(claims, 'settled claim')}.`;
  },
};
