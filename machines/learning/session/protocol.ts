import type { LoopContext } from '../../falsification/context.ts';
import { MIN_RIVALS } from '../../falsification/novelty.ts';
import { failingGates } from '../../gates/runs.ts';
import { VARIANTS } from './variants.ts';

// Every way in which learning reaches into the falsification loop. Each is a parameter: no step is added or skipped.

/** How many rival hypotheses must follow the latest claim, if it is falsified. */
export const rivalsAsked = ({ variant }: LoopContext) =>
  Math.max(MIN_RIVALS, variant ? VARIANTS[variant].rivals : 0);

/** The sentence on which experiment to run first, after a space, if the bandit has chosen one. */
export const orderAdvice = ({ variant }: LoopContext) => (variant ? ` ${VARIANTS[variant].advice}` : '');

export const isMilestoneOnly = ({ milestoneOnly }: LoopContext, gateId = '') =>
  milestoneOnly.includes(gateId);

/** The gates that a claim may name. A milestone-only one is among them while it fails, or if there is no other. */
export function claimableGates(context: LoopContext) {
  const failing = failingGates(context.runs);
  const offered = context.gates.filter(({ id }) => !isMilestoneOnly(context, id) || failing.includes(id));
  return offered.length > 0 ? offered : context.gates;
}

/** Why a claim may not name one of the loop's gates, if so. */
export function milestoneOnlyProblem(context: LoopContext, gateId: string): string | undefined {
  const ids = claimableGates(context).map(({ id }) => id);
  return ids.includes(gateId)
    ? undefined
    : `Gate "${gateId}" runs only when the turn ends. Predict another: ${ids.join(', ')}.`;
}
