import { commandFacts } from '../shell/facts.ts';
import { excerpt } from '../text/clip.ts';
import { episodeHypotheses, falsifiedClaims, type LoopContext } from './context.ts';
import type { Expectation, HypothesisProposal } from './events.ts';
import { restates } from './similarity.ts';

export const MIN_RIVALS = 2;

/** What a hypothesis expects. With nothing said, that is exit code 0. */
export function expectationOf({ expect = {} }: HypothesisProposal): Expectation {
  return Object.values(expect).some((value) => value !== undefined) ? expect : { exitCode: 0 };
}

/** The cause that this episode has already ruled out and that `text` says again, if any. */
export function ruledOutAs(context: LoopContext, text: string): string | undefined {
  const claim = falsifiedClaims(context).find(({ rootCause }) => restates(text, rootCause));
  if (claim) return `the falsified claim ${claim.id} ("${excerpt(claim.rootCause)}")`;
  const refuted = episodeHypotheses(context).find(
    (old) => old.status === 'refuted' && restates(text, old.text),
  );
  return refuted && `the refuted hypothesis ${refuted.id} ("${excerpt(refuted.text)}")`;
}

/** Why these hypotheses bring nothing new, or could not be told apart. */
export function noveltyProblem(context: LoopContext, proposals: HypothesisProposal[]): string | undefined {
  const offers = proposals.map((proposal) => ({
    text: proposal.text,
    expect: expectationOf(proposal),
    ...commandFacts(proposal.experimentCommand, context.workspace),
  }));
  for (const [index, offer] of offers.entries()) {
    const name = `Hypothesis ${index + 1}`;
    const earlier = offers.slice(0, index);

    const twin = earlier.findIndex(({ text }) => restates(offer.text, text));
    if (twin >= 0) return `${name} rewords hypothesis ${twin + 1}.`;
    const ruledOut = ruledOutAs(context, offer.text);
    if (ruledOut) return `${name} restates ${ruledOut}.`;

    const watchesOutput = offer.expect.outputIncludes ?? offer.expect.outputExcludes;
    if (offer.fixedOutcome || (offer.fixedExit && !watchesOutput)) {
      return `${name} has an experiment whose outcome is fixed, whatever the project does.`;
    }
    const double = earlier.findIndex((other) => sameTest(offer, other));
    if (double >= 0) return `${name} has the same experiment and expectation as hypothesis ${double + 1}.`;
    const spent = episodeHypotheses(context).find((old) =>
      old.status === 'refuted' || old.status === 'void'
        ? old.canonical === offer.canonical
        : old.status === 'survived' && sameTest(offer, old),
    );
    if (spent) return `${name} offers again the experiment of ${spent.id} (${spent.status}).`;
  }
  return undefined;
}

interface Test {
  canonical: string;
  expect: Expectation;
}

const sameTest = (a: Test, b: Test) =>
  a.canonical === b.canonical &&
  a.expect.exitCode === b.expect.exitCode &&
  a.expect.outputIncludes === b.expect.outputIncludes &&
  a.expect.outputExcludes === b.expect.outputExcludes;
