import { inconclusiveCause } from '../calls/outcome.ts';
import { commandFacts } from '../shell/facts.ts';
import { falsifiedClaims, type Hypothesis, type LoopContext, rivals } from './context.ts';
import type { Expectation, ExperimentFinished, HypothesisProposal } from './events.ts';
import { expectationOf } from './novelty.ts';

const KEPT_HYPOTHESES = 40;

/** Opens a round. What was left untested of the one before is dropped. */
export function withNewRound(context: LoopContext, proposals: HypothesisProposal[]): Partial<LoopContext> {
  const { counts, workspace } = context;
  const round = counts.rounds + 1;
  const added = proposals.map(
    (proposal, index): Hypothesis => ({
      ...proposal,
      id: `H${counts.hypotheses + index + 1}`,
      expect: expectationOf(proposal),
      canonical: commandFacts(proposal.experimentCommand, workspace).canonical,
      status: 'open',
      round,
      claimId: falsifiedClaims(context).at(-1)?.id ?? '',
    }),
  );
  return {
    hypotheses: [...withoutOpen(context.hypotheses), ...added].slice(-KEPT_HYPOTHESES),
    counts: { ...counts, rounds: round, hypotheses: counts.hypotheses + added.length },
  };
}

export const withoutOpen = (hypotheses: Hypothesis[]): Hypothesis[] =>
  hypotheses.map((old) => (old.status === 'open' ? { ...old, status: 'dropped' } : old));

/** The open hypotheses that a command would test. Rivals may share one and expect different things. */
export function testedBy(context: LoopContext, command: string): Hypothesis[] {
  const { canonical } = commandFacts(command, context.workspace);
  return rivals(context, 'open').filter((hypothesis) => hypothesis.canonical === canonical);
}

/** The hypotheses after an experiment. An inconclusive one leaves them open. */
export function afterExperiment(context: LoopContext, result: ExperimentFinished): Hypothesis[] {
  const tested = testedBy(context, result.experimentCommand);
  return context.hypotheses.map((hypothesis) => {
    if (!tested.includes(hypothesis)) return hypothesis;
    if (result.changed.length > 0) return { ...hypothesis, status: 'void' };
    if (inconclusiveCause(result.outcome)) return hypothesis;
    return { ...hypothesis, status: meets(hypothesis.expect, result) ? 'survived' : 'refuted' };
  });
}

function meets(
  { exitCode, outputIncludes, outputExcludes }: Expectation,
  { outcome, found }: ExperimentFinished,
) {
  return (
    (exitCode === undefined || exitCode === outcome.exitCode) &&
    (outputIncludes === undefined || found.includes(outputIncludes)) &&
    (outputExcludes === undefined || !found.includes(outputExcludes))
  );
}

/** Whether one hypothesis of the round has survived and a rival has been refuted. */
export const isDecided = (context: LoopContext) =>
  rivals(context, 'survived').length > 0 && rivals(context, 'refuted').length > 0;
