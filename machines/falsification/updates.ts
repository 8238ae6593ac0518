import { gateStatus, knowGate } from '../gates/gate.ts';
import { aged, editedPaths, withRun } from '../gates/runs.ts';
import { rivalsAsked } from '../learning/session/protocol.ts';
import { withNotice } from '../notices.ts';
import { plural } from '../quantities.ts';
import { challengeUpdates, withResult } from './challenge.ts';
import { amendClaim, checksAmong, claimProblem, judgeClaim, restatedCause, withNewClaim } from './claims.ts';
import { type Claim, type Input, type LoopContext, openClaim } from './context.ts';
import { afterExperiment, testedBy, withNewRound, withoutOpen } from './hypotheses.ts';
import { noveltyProblem } from './novelty.ts';
import * as say from './wording.ts';

type Update = Partial<LoopContext>;

const MAX_TOUCHED = 10;

const answer = (text: string): Update => ({ reply: { text, isError: false } });
const tell = (context: LoopContext, kind: string, text: string): Update => ({
  notices: withNotice(context.notices, kind, text),
});
const endEpisode = ({ counts }: LoopContext): Update => ({
  episode: { claim: counts.claims, round: counts.rounds },
  noveltyRefusals: 0,
  touchedChecks: [],
});

function violation({ step, violations }: LoopContext): Update {
  return step.violated ? {} : { step: { ...step, violated: true }, violations: violations + 1 };
}

const refuse = (context: LoopContext, text: string): Update => ({
  reply: { text, isError: true },
  ...violation(context),
});

const refuseAsStale = (context: LoopContext, text: string): Update => ({
  ...refuse(context, text),
  noveltyRefusals: context.noveltyRefusals + 1,
});

/** How each action of the chart changes the context. */
export const updates = {
  ...challengeUpdates,
  noteWhoArms: ({ event }: Input): Update => ({
    armingBy: event.type === 'plan.approved' ? 'approved plan' : 'strict mode',
  }),
  arm({ context, event }: Input): Update {
    if (event.type !== 'loop.armed') return {};
    const armed = { ...context, gates: event.gates.map((gate) => knowGate(gate, context.workspace)) };
    return {
      ...endEpisode(context),
      gates: armed.gates,
      armed: { by: event.by, at: event.at },
      cause: undefined,
      violations: 0,
      ...tell(context, 'loop', say.armed(armed, event.by)),
    };
  },
  disarm: ({ context, event }: Input): Update =>
    event.type === 'loop.disarmed'
      ? {
          armed: undefined,
          cause: event.reason,
          experiment: undefined,
          gates: context.registry.map((gate) => knowGate(gate, context.workspace)),
          claims: amendClaim(context, () => ({ status: 'withdrawn' })),
          hypotheses: withoutOpen(context.hypotheses),
          ...tell(context, 'loop', say.disarmed(event.reason)),
        }
      : {},
  resume: ({ context }: Input): Update => ({
    noveltyRefusals: 0,
    violations: 0,
    cause: undefined,
    step: { edited: false, violated: false },
    ...tell(context, 'loop', say.resumed(context)),
  }),
  noteGatePassed: ({ event }: Input): Update => ({
    cause: `gate "${'gateId' in event && event.gateId}" passes.`,
  }),
  noteNobodyToAsk: (): Update => ({ cause: say.NOBODY_TO_ASK }),
  noteExhaustion: ({ context }: Input): Update => ({
    cause:
      context.noveltyRefusals >= context.limits.noveltyRejectLimit
        ? `${plural(context.noveltyRefusals, 'proposal')} that brought nothing new`
        : `${plural(context.violations, 'step')} in a row that broke the protocol`,
    claims: amendClaim(context, () => ({ status: 'withdrawn' })),
  }),
  announceLatch: ({ context }: Input): Update => tell(context, 'loop', say.nextStep('latched', context)),
  countRequest: ({ context: { counts } }: Input): Update => ({
    counts: { ...counts, requests: counts.requests + 1 },
  }),

  openClaim({ context, event }: Input): Update {
    if (event.type !== 'claim.proposed') return {};
    const update = withNewClaim(context, event);
    const claim = openClaim({ ...context, ...update });
    return {
      ...update,
      hypotheses: withoutOpen(context.hypotheses),
      ...(claim && answer(say.opened(context, claim))),
    };
  },
  noteVariant: ({ event }: Input): Update =>
    event.type === 'claim.advised' ? { variant: event.strategy?.variant } : {},
  refuseClaim: ({ context, event }: Input): Update =>
    event.type === 'claim.proposed' ? refuse(context, `${claimProblem(context, event)}`) : {},
  refuseRestatement: ({ context, event }: Input): Update =>
    event.type === 'claim.proposed'
      ? refuseAsStale(context, `That cause restates ${restatedCause(context, event)}.`)
      : {},
  refuseOutOfTurn: ({ context }: Input): Update => refuse(context, 'That step is not legal now.'),
  answerPlainly: (): Update => answer(''),

  noteEdit({ context, event }: Input): Update {
    const touched = checksAmong(context, editedPaths(event) ?? []);
    return {
      runs: aged(context.runs),
      touchedChecks: [...new Set([...context.touchedChecks, ...touched])].slice(0, MAX_TOUCHED),
    };
  },
  countEditStep({ context }: Input): Update {
    const first = !context.step.edited;
    return {
      step: { ...context.step, edited: true },
      claims: amendClaim(context, ({ editSteps }) => ({
        edited: true,
        editSteps: editSteps + Number(first),
      })),
    };
  },
  recordRun: ({ context, event }: Input): Update =>
    event.type === 'gate.finished'
      ? { runs: withRun(context.runs, event), dossier: withResult(context.dossier, event) }
      : {},
  setBaseline: ({ context, event }: Input): Update =>
    event.type === 'gate.finished' && gateStatus(event.outcome) === 'failed'
      ? { claims: amendClaim(context, () => ({ failures: [event.outcome.digest] })) }
      : {},
  /** Gives the finding as a notice. A `verify` call takes it from there as its own answer. */
  settleClaim({ context, event }: Input): Update {
    const claim = openClaim(context);
    const finding = event.type === 'gate.finished' && judgeClaim(context, event);
    if (!claim || !finding) return {};
    const passed = gateStatus(event.outcome) === 'passed';
    const { touchedChecks } = context;
    const changes: Record<typeof finding, Partial<Claim>> = {
      inconclusive: {},
      corroborated: { status: 'corroborated', ...(passed && touchedChecks.length > 0 && { touchedChecks }) },
      extended: { extensions: claim.extensions + 1, failures: [...claim.failures, event.outcome.digest] },
      falsified: { status: 'falsified' },
    };
    return {
      claims: amendClaim(context, () => ({ editSteps: 0, ...changes[finding] })),
      step: { ...context.step, edited: false },
      ...(finding === 'corroborated' && endEpisode(context)),
      ...tell(
        context,
        'claim',
        say.judged(passed ? context : { ...context, touchedChecks: [] }, claim, finding, event),
      ),
    };
  },
  reportInterruption: ({ context, event }: Input): Update =>
    event.type === 'effect.interrupted'
      ? tell(context, 'claim', `The run was interrupted, and shows nothing: ${event.reason}`)
      : {},

  openRound: ({ context, event }: Input): Update =>
    event.type === 'hypotheses.proposed'
      ? { ...withNewRound(context, event.hypotheses), ...answer('The hypotheses are accepted.') }
      : {},
  refuseLoneHypothesis: ({ context }: Input): Update =>
    refuse(context, `It takes ${rivalsAsked(context)} or more rivals.`),
  refuseStaleHypotheses: ({ context, event }: Input): Update =>
    event.type === 'hypotheses.proposed'
      ? refuseAsStale(context, `${noveltyProblem(context, event.hypotheses)}`)
      : {},
  startExperiment: ({ context, event }: Input): Update =>
    event.type === 'experiment.requested'
      ? { experiment: testedBy(context, event.experimentCommand)[0]?.experimentCommand, ...answer('') }
      : {},
  refuseUnlisted: ({ context }: Input): Update =>
    refuse(context, 'That is not the experiment of an open hypothesis.'),
  settleExperiment({ context, event }: Input): Update {
    if (event.type !== 'experiment.finished') return {};
    const ids = testedBy(context, event.experimentCommand).map(({ id }) => id);
    const hypotheses = afterExperiment(context, event);
    const text = say.experimented(
      event,
      hypotheses.filter(({ id }) => ids.includes(id)),
    );
    const voided = event.changed.length > 0 && { noveltyRefusals: context.noveltyRefusals + 1 };
    const dossier = withResult(context.dossier, event);
    return { hypotheses, dossier, experiment: undefined, ...voided, ...tell(context, 'experiment', text) };
  },
  reportUndecided: ({ context }: Input): Update => tell(context, 'round', say.UNDECIDED),

  countViolation: ({ context }: Input): Update => violation(context),
  beginStep: ({ context: { step, violations } }: Input): Update => ({
    step: { edited: false, violated: false },
    violations: step.violated ? violations : 0,
  }),
  forgetNotices: (): Update => ({ notices: [] }),
};
