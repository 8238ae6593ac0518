import { type GateFinished, gateStatus } from '../gates/gate.ts';
import { failingGates } from '../gates/runs.ts';
import { milestoneOnlyProblem } from '../learning/session/protocol.ts';
import { type Claim, type LoopContext, openClaim, rivals } from './context.ts';
import type { ClaimProposal } from './events.ts';
import { ruledOutAs } from './novelty.ts';
import { restates, similarity } from './similarity.ts';

export const MAX_EXTENSIONS = 2;
const KEPT_CLAIMS = 20;

/** Why a claim could not fail, or names no gate. */
export function claimProblem(context: LoopContext, proposal: ClaimProposal): string | undefined {
  const { predictedGateId, predictedOutcome } = proposal;
  const ids = context.gates.map(({ id }) => id);
  if (!ids.includes(predictedGateId))
    return `There is no gate "${predictedGateId}". The gates are: ${ids.join(', ')}.`;
  const failing = failingGates(context.runs).filter((id) => ids.includes(id));
  if (failing.length === 0 || (predictedOutcome && failing.includes(predictedGateId)))
    return milestoneOnlyProblem(context, predictedGateId);
  return `That claim could not fail. Predict that a failing gate will pass: ${failing.join(', ')}.`;
}

/** What the claim's cause restates, unless it is simply the hypothesis that survived. */
export function restatedCause(context: LoopContext, { rootCause }: ClaimProposal): string | undefined {
  const isSurvivor = rivals(context, 'survived').some(({ text }) => restates(rootCause, text));
  return isSurvivor ? undefined : ruledOutAs(context, rootCause);
}

export function withNewClaim(context: LoopContext, proposal: ClaimProposal): Partial<LoopContext> {
  const { rootCause, predictedGateId, predictedOutcome } = proposal;
  const [survivor] = rivals(context, 'survived').toSorted(
    (a, b) => similarity(rootCause, b.text) - similarity(rootCause, a.text),
  );
  const baseline = context.runs[predictedGateId];
  const claim: Claim = {
    id: `C${context.counts.claims + 1}`,
    rootCause,
    predictedGateId,
    predictedOutcome,
    status: 'open',
    ...(survivor && { hypothesisId: survivor.id }),
    failures: baseline?.status === 'failed' ? [baseline.digest] : [],
    extensions: 0,
    edited: false,
    editSteps: 0,
  };
  return {
    claims: [...context.claims.slice(1 - KEPT_CLAIMS), claim],
    counts: { ...context.counts, claims: context.counts.claims + 1 },
  };
}

/** The claims, with a change to the open one. */
export function amendClaim(context: LoopContext, change: (claim: Claim) => Partial<Claim>): Claim[] {
  return context.claims.map((claim) => (claim.status === 'open' ? { ...claim, ...change(claim) } : claim));
}

export type Finding = 'inconclusive' | 'corroborated' | 'extended' | 'falsified';

/** What a gate's result means for the open claim, if it is that claim's gate. */
export function judgeClaim(context: LoopContext, { gateId, outcome }: GateFinished): Finding | undefined {
  const claim = openClaim(context);
  if (claim?.predictedGateId !== gateId) return undefined;
  const status = gateStatus(outcome);
  if (status === 'inconclusive') return status;
  if ((status === 'passed') === claim.predictedOutcome) return 'corroborated';
  const failsAnew =
    status === 'failed' && claim.failures.length > 0 && !claim.failures.includes(outcome.digest);
  return failsAnew && claim.edited && claim.extensions < MAX_EXTENSIONS ? 'extended' : 'falsified';
}

const TEST_FILE =
  /(^|\/)(tests?|specs?|__tests__|__snapshots__|testdata|fixtures)\/|(^|[/._-])(test|spec|conftest)s?([._-][^/]*)?$|[a-z]Tests?\.\w+$/;

/** The files in which a gate's script is defined, by the program that runs it. */
const SCRIPT_FILES: [program: RegExp, file: RegExp][] = [
  [/\b(npm|npx|pnpm|yarn|bun)\b/, /^(package\.json|(vitest|jest)\.config\.\w+)$/],
  [/\b(make|just)\b/, /^(GNUmakefile|[Mm]akefile|[Jj]ustfile)$/],
  [/\b(pytest|tox)\b/, /^(pytest\.ini|tox\.ini|setup\.cfg|pyproject\.toml)$/],
];

/** Those of the edited paths that are tests, or part of a gate's own script. */
export function checksAmong({ gates, workspace }: LoopContext, paths: string[]): string[] {
  const isScript = (path: string) =>
    gates.some(
      ({ canonical }) =>
        canonical.split(/[\s'"]+/).some((word) => word.replace(/^\.\//, '') === path) ||
        SCRIPT_FILES.some(([program, file]) => program.test(canonical) && file.test(path)),
    );
  return paths
    .map((path) =>
      path.startsWith(`${workspace}/`) ? path.slice(workspace.length + 1) : path.replace(/^\.\//, ''),
    )
    .filter((path) => TEST_FILE.test(path) || isScript(path));
}
