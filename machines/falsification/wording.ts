import { inconclusiveCause } from '../calls/outcome.ts';
import type { GateFinished } from '../gates/gate.ts';
import { describeGateRun, quoteOutput } from '../gates/wording.ts';
import { claimableGates, orderAdvice, rivalsAsked } from '../learning/session/protocol.ts';
import { excerpt } from '../text/clip.ts';
import { type Finding, MAX_EXTENSIONS } from './claims.ts';
import {
  type Claim,
  falsifiedClaims,
  gateOf,
  type Hypothesis,
  type LoopContext,
  openClaim,
  rivals,
} from './context.ts';
import type { ExperimentFinished } from './events.ts';

/** What the loop waits for. It is the name of the innermost state. */
export type Awaited =
  | 'off'
  | 'arming'
  | 'disarming'
  | 'awaitingClaim'
  | 'editing'
  | 'verifying'
  | 'awaitingHypotheses'
  | 'awaitingExperiment'
  | 'experimenting'
  | 'awaitingRepair'
  | 'awaitingChallenger'
  | 'awaitingHuman'
  | 'latched';

const gateIds = (context: LoopContext) =>
  claimableGates(context)
    .map(({ id }) => `"${id}"`)
    .join(' or ');
const named = ({ id, text }: Hypothesis) => `${id} ("${excerpt(text)}")`;
const claimCall = (context: LoopContext) =>
  `${context.toolName} {action: "claim", rootCause, predictedGateId: ${gateIds(context)}, predictedOutcome: true}`;
const hypothesesCall = ({ toolName }: LoopContext) =>
  `${toolName} {action: "hypotheses", hypotheses: [{text, predictedObservable, experimentCommand, expect}]}`;

/** Where the loop stands, and the next legal step. */
export function nextStep(awaited: Awaited, context: LoopContext): string {
  const { toolName } = context;
  const claim = openClaim(context);
  switch (awaited) {
    case 'off':
    case 'arming':
    case 'disarming':
      return 'The falsification loop is not armed, so changes need no claim.';
    case 'awaitingClaim':
      return `No claim is open. Before changing anything, call ${claimCall(context)}.`;
    case 'editing':
      return `Claim ${claim?.id} is open. Make the change, then call ${toolName} {action: "verify"}.`;
    case 'verifying':
      return `Claim ${claim?.id} awaits its gate. Run exactly \`${gateOf(context, claim)?.command}\` in your shell.`;
    case 'awaitingHypotheses':
      return `Edits are paused since claim ${falsifiedClaims(context).at(-1)?.id} was falsified. Give ${rivalsAsked(context)} or more new, rival hypotheses with ${hypothesesCall(context)}.`;
    case 'awaitingExperiment': {
      const listed = rivals(context, 'open').map(
        ({ id, experimentCommand }) => `${id}: \`${experimentCommand}\``,
      );
      return `Edits are paused until one hypothesis survives and a rival is refuted. Call ${toolName} {action: "experiment", experimentCommand} with one of: ${listed.join('; ')}.${orderAdvice(context)}`;
    }
    case 'experimenting':
      return `An experiment awaits its result. Run exactly \`${context.experiment}\` in your shell.`;
    case 'awaitingRepair':
      return `${rivals(context, 'survived').map(named).join(' and ')} survived. Claim its repair with ${claimCall(context)}.`;
    case 'awaitingChallenger':
      return 'The frontier is exhausted, and a challenger is reading the ledger. Read on until its hypotheses come, or report what you have ruled out, and stop.';
    case 'awaitingHuman':
    case 'latched':
      return `The frontier is exhausted (${context.cause}), and changes wait until the user resumes or disarms the loop. You can still read. Report what you have ruled out, and stop.`;
  }
}

export function armed(context: LoopContext, by: string): string {
  const made =
    by === 'stall' ? context.gates.map(({ id, command }) => ` Gate "${id}" is \`${command}\`.`) : [];
  return `The falsification loop is armed (${by}).${made.join('')} Reads and gates run freely. Before changing anything, call ${claimCall(context)}.`;
}

export const disarmed = (reason: string) => `The falsification loop is disarmed: ${reason}`;

export const resumed = (context: LoopContext) =>
  `The user resumed the loop. Go on with ${claimCall(context)}.`;

export function opened(context: LoopContext, claim: Claim): string {
  const repair = claim.hypothesisId ? `, as the repair of ${claim.hypothesisId}` : '';
  const prediction = `gate "${claim.predictedGateId}" will ${claim.predictedOutcome ? 'pass' : 'fail'}`;
  const baseline = context.runs[claim.predictedGateId]
    ? ''
    : ` Run \`${gateOf(context, claim)?.command}\` before your first edit, and partial progress will count.`;
  return `Claim ${claim.id} is open${repair}: ${prediction}. Make the change, then call ${context.toolName} {action: "verify"}.${baseline}`;
}

/** A gate's result and what it means for the claim. The agent has already seen the output of its own run. */
export function judged(context: LoopContext, claim: Claim, finding: Finding, run: GateFinished): string {
  const result = describeGateRun(
    run.ranBy === 'agent' ? { ...run, outcome: { ...run.outcome, output: '' } } : run,
  );
  const meaning: Record<Finding, string> = {
    inconclusive: `Claim ${claim.id} stays open.`,
    corroborated: `Claim ${claim.id} is corroborated.${touched(context.touchedChecks)}`,
    extended: `It fails differently than before, so claim ${claim.id} is extended (${claim.extensions + 1} of ${MAX_EXTENSIONS}). Keep going.`,
    falsified: `Claim ${claim.id} is falsified, and edits are paused. Give ${rivalsAsked(context)} or more rival hypotheses with ${hypothesesCall(context)}. To undo its edits first, use {action: "rollback"}.`,
  };
  return `${result}\n${meaning[finding]}`;
}

export const touched = (paths: string[] = []) =>
  paths.length > 0
    ? ` It follows edits to tests or to the gate's script, which is marked for the user: ${paths.join(', ')}.`
    : '';

export function experimented(result: ExperimentFinished, tested: Hypothesis[]): string {
  const { outcome, changed } = result;
  const cause = inconclusiveCause(outcome);
  const ending = cause ? `was inconclusive: ${cause}` : `exited with ${outcome.exitCode}`;
  const head = `The experiment ${ending}.${quoteOutput(outcome)}\n`;
  if (changed.length > 0)
    return `${head}It is void, because it left source files changed: ${changed.slice(0, 10).join(', ')}.`;
  const fates = {
    survived: 'survived',
    refuted: 'is refuted',
    open: 'stays open',
    void: 'is void',
    dropped: 'is dropped',
  };
  return head + tested.map(({ id, status }) => `${id} ${fates[status]}.`).join(' ');
}

export const UNDECIDED = 'This round did not set a survivor apart from a refuted rival.';

export const NOBODY_TO_ASK =
  'the frontier is exhausted and there is nobody to ask. Report to the user what you have ruled out.';

export function question(context: LoopContext): string {
  const causes = falsifiedClaims(context).map(({ rootCause }) => `"${excerpt(rootCause)}"`);
  const ruledOut = causes.length > 0 ? ` It has falsified ${causes.join(', ')}.` : '';
  return `Steersman paused the agent's changes after ${context.cause}.${ruledOut} Resume the falsification loop, or disarm it?`;
}
