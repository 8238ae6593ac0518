import { digest } from '../../text/digest.ts';
import type { CheckInsight, GateInsight } from '../insights/gates.ts';
import type { ProjectInsights } from '../insights/insights.ts';
import type { Pattern } from '../insights/patterns.ts';
import { describeDuration, describeRate } from '../insights/wording.ts';
import { VARIANT_NAMES } from '../session/variants.ts';
import { type Count, NO_COUNT, once, sum } from '../statistics.ts';
import type { SessionTally, Tally } from '../tally/tally.ts';
import { type Change, isSameCommand } from './change.ts';
import { type Prediction, predict } from './prediction.ts';

/** A change that the journals speak for. Only a proposal to revert has no prediction. */
export interface Finding {
  change: Change;
  evidence: string;
  prediction?: Prediction;
}

const MIN_SESSIONS = 5;
const MAX_NEW_GATES = 3;
const MAX_PATTERNS = 5;
/** A gate catches much when even the low end of its failure rate's interval is above this. */
const CATCHES_MUCH = 0.15;
const PASSES = 100;
const COSTLY_MS = 2000;
const MIN_INQUIRIES = 20;
/** A person could not see all that they approve. */
const INVISIBLE = /[\p{C}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/u;
/** The journal's copy is not the command that ran. */
const ALTERED = /\[masked\]|characters cut …\]/;

/** What one project's sessions suggest. It changes nothing. */
export function mine(insights: ProjectInsights, sessions: SessionTally[]): Finding[] {
  const gates = insights.gates.filter(({ inUse }) => inUse);
  const isNew = ({ command }: CheckInsight) =>
    !gates.some((gate) => isSameCommand(gate.command, command, insights.project));
  const firstClaims = firsts(sessions, ({ causes }) => causes[0]?.falsified);
  return [
    ...insights.checks.filter(isHabit).filter(isNew).slice(0, MAX_NEW_GATES).map(asGate),
    ...gates.filter(catchesMuch).map(stricter),
    ...gates.filter(isIdle).map(milestoneOnly),
    ...bandit(firsts(sessions, ({ recovered }) => recovered)),
    ...insights.patterns
      .filter(({ rootCause }) => !INVISIBLE.test(rootCause))
      .slice(0, MAX_PATTERNS)
      .map((found) => pattern(found, firstClaims)),
  ];
}

const isHabit = ({ command, sessions, failureRate }: CheckInsight) =>
  sessions >= MIN_SESSIONS &&
  failureRate.hits < failureRate.of &&
  !INVISIBLE.test(command) &&
  !ALTERED.test(command);

const catchesMuch = ({ sessions, streak, failureRate: { hits, of, estimate } }: GateInsight) =>
  sessions >= MIN_SESSIONS && hits < of && streak < PASSES && (estimate?.low ?? 0) > CATCHES_MUCH;

const isIdle = ({ milestone, streak, meanMs }: GateInsight) =>
  !milestone && streak >= PASSES && (meanMs ?? 0) >= COSTLY_MS;

function asGate({ command, sessions, failureRate: { hits, of } }: CheckInsight): Finding {
  const words = command
    .split(' && ')
    .at(-1)
    ?.toLowerCase()
    .match(/[a-z0-9]+/g) ?? ['check'];
  const id = `${words.slice(0, 3).join('-').slice(0, 30)}-${digest(command).slice(-4)}`;
  return {
    change: { kind: 'add-gate', gate: { id, command } },
    evidence: `Agents ran it ${of} times in ${sessions} sessions, and ${hits} of those runs failed.`,
    prediction: predict(50, 0.02),
  };
}

const stricter = ({ id, command, sessions, failureRate }: GateInsight): Finding => ({
  change: { kind: 'stricter', gate: { id, command } },
  evidence: `It failed ${failureRate.hits} of ${failureRate.of} runs in ${sessions} sessions: ${describeRate(failureRate)}.`,
  prediction: predict(30, CATCHES_MUCH),
});

const milestoneOnly = ({ id, command, streak, meanMs, totalMs }: GateInsight): Finding => ({
  change: { kind: 'milestone-only', gate: { id, command } },
  evidence: `It has passed its last ${streak} runs. A run takes ${describeDuration(meanMs)}, and all took ${describeDuration(totalMs)}.`,
  prediction: predict(60, 0.9),
});

/** It is proposed for the number of inquiries and not for their failure, which would pick an unluckily low baseline. */
function bandit(recoveries: Count): Finding[] {
  const prediction = recoveries.of >= MIN_INQUIRIES && predict(100, recoveries);
  const evidence = `The agent recovered from its first falsified claim in ${recoveries.hits} of ${recoveries.of} sessions.`;
  return prediction ? [{ change: { kind: 'bandit', variants: VARIANT_NAMES }, evidence, prediction }] : [];
}

/** A warning must be right more often than not, and more often than it would be for any claim of the project. */
function pattern({ rootCause, sessions, corroborated }: Pattern, firstClaims: Count): Finding {
  const overHalf = predict(20, 0.5);
  const overOthers = predict(20, firstClaims);
  return {
    change: { kind: 'pattern', rootCause, sessions },
    evidence: `A gate falsified it in ${sessions} sessions, and corroborated it in ${corroborated}.`,
    prediction: (overOthers?.needed ?? 0) > (overHalf?.needed ?? 0) ? overOthers : overHalf,
  };
}

/** One sample from each independent session that has one. */
function firsts(sessions: SessionTally[], sample: (tally: Tally) => boolean | undefined): Count {
  return sessions.reduce((count, { tally }) => {
    const hit = tally.origin === 'own' ? sample(tally) : undefined;
    return hit === undefined ? count : sum(count, once(hit));
  }, NO_COUNT);
}
