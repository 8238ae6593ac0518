import { gateStatus } from '../gates/gate.ts';
import { editedPaths, failingGates, isCurrent } from '../gates/runs.ts';
import { isMilestoneOnly, rivalsAsked } from '../learning/session/protocol.ts';
import { challengeGuards } from './challenge.ts';
import { claimProblem, judgeClaim, restatedCause } from './claims.ts';
import { falsifiedClaims, type Input, openClaim, rivals } from './context.ts';
import { isDecided, testedBy } from './hypotheses.ts';
import { noveltyProblem } from './novelty.ts';

const finding = ({ context, event }: Input) =>
  event.type === 'gate.finished' ? judgeClaim(context, event) : undefined;

export const guards = {
  ...challengeGuards,
  startsArmed: ({ context }: Input) => context.mode === 'strict' && !context.isSubagent,
  hasGates: ({ context }: Input) => context.registry.length > 0 && !context.isSubagent,
  isStrict: ({ context }: Input) => context.mode === 'strict',

  claimIsUnsound: ({ context, event }: Input) =>
    event.type === 'claim.proposed' && !!claimProblem(context, event),
  claimRestates: ({ context, event }: Input) =>
    event.type === 'claim.proposed' && !!restatedCause(context, event),

  isEdit: ({ context, event }: Input) => context.gates.length > 0 && editedPaths(event) !== undefined,
  /** A run that nobody asked for, before the claim's first edit, tests nothing yet. */
  isBaseline: ({ context, event }: Input) =>
    finding({ context, event }) !== undefined && openClaim(context)?.edited === false,
  editStepsSpent: ({ context }: Input) =>
    context.step.edited &&
    !isMilestoneOnly(context, openClaim(context)?.predictedGateId) &&
    (openClaim(context)?.editSteps ?? 0) >= context.limits.maxEditStepsPerClaim,
  gateIsStale: ({ context }: Input) => !isCurrent(context.runs, openClaim(context)?.predictedGateId ?? ''),

  corroborates: (input: Input) => finding(input) === 'corroborated',
  falsifies: (input: Input) => finding(input) === 'falsified',
  leavesOpen: (input: Input) => finding(input) === 'extended' || finding(input) === 'inconclusive',
  /** Only a loop that armed itself disarms itself, and only with no other gate failing. */
  clearsTheLoop: ({ context, event }: Input) =>
    event.type === 'gate.finished' &&
    gateStatus(event.outcome) === 'passed' &&
    (context.armed?.by === 'stall' || context.armed?.by === 'approved plan') &&
    context.mode !== 'strict' &&
    context.gates.some(({ id }) => id === event.gateId) &&
    context.gates.every(({ id }) => id === event.gateId || !failingGates(context.runs).includes(id)),
  armedOnStall: ({ context }: Input) => context.armed?.by === 'stall',

  needsNoHypotheses: ({ context }: Input) => falsifiedClaims(context).length === 0 || !!openClaim(context),
  tooFewRivals: ({ context, event }: Input) =>
    event.type === 'hypotheses.proposed' && event.hypotheses.length < rivalsAsked(context),
  lacksNovelty: ({ context, event }: Input) =>
    event.type === 'hypotheses.proposed' && !!noveltyProblem(context, event.hypotheses),
  isListed: ({ context, event }: Input) =>
    event.type === 'experiment.requested' && testedBy(context, event.experimentCommand).length > 0,
  roundIsDecided: ({ context }: Input) => isDecided(context),
  roundIsSpent: ({ context }: Input) => rivals(context, 'open').length === 0,

  wasRefusedHere: ({ event }: Input) =>
    event.type === 'call.judged' &&
    event.verdict.decision === 'deny' &&
    event.verdict.machine === 'falsification',
  stepLeftMarks: ({ context: { step, violations } }: Input) => step.edited || step.violated || violations > 0,
  frontierIsExhausted: ({ context: { noveltyRefusals, violations, limits } }: Input) =>
    noveltyRefusals >= limits.noveltyRejectLimit || violations >= limits.backstopRounds,
  isOwnRequest: ({ event }: Input) => event.type === 'effect.interrupted' && event.id.startsWith('loop-'),
};
