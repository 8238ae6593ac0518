import * as z from 'zod/mini';
import type { Outcome } from '../calls/outcome.ts';
import type { SessionEvent } from '../events.ts';
import { quoteOutput } from '../gates/wording.ts';
import { withNotice } from '../notices.ts';
import { clip } from '../text/clip.ts';
import { episodeHypotheses, falsifiedClaims, type Input, type LoopContext } from './context.ts';
import { type HypothesisProposal, hypothesisSchema } from './events.ts';
import { withNewRound } from './hypotheses.ts';
import { MIN_RIVALS, noveltyProblem } from './novelty.ts';

/** What the loop keeps for a challenger: a subagent that sees the ledger, and none of the conversation. */
export interface Dossier {
  /** The user's first message, and the latest. */
  task: string[];
  /** The latest results of gates and experiments. */
  results: string[];
  /** For each challenger so far: the episode in which it was started. */
  challenged: number[];
}

export interface ChallengeRequest {
  kind: 'challenge';
  id: string;
  prompt: string;
}

export interface ChallengeFinished {
  type: 'challenge.finished';
  hypotheses: HypothesisProposal[];
  /** Why it gave none. */
  problem?: string;
  runId?: string;
  tokens?: { input: number; output: number };
  durationMs?: number;
}

export const challengeAnswerSchema = z.object({ hypotheses: z.array(hypothesisSchema) });

/** One challenger for each failure, and this many in a session. */
const MAX_CHALLENGES = 3;
const MAX_HYPOTHESES = 8;
const KEPT_RESULTS = 10;
const RESULT_CHARS = 700;

export const challengeGuards = {
  /** With no falsified claim there is no ledger to hand over: the agent has only ignored the protocol. */
  mayChallenge: ({ context }: Input) => {
    const { challenged } = context.dossier;
    const isDue = falsifiedClaims(context).length > 0 && !challenged.includes(context.episode.claim);
    return isDue && challenged.length < MAX_CHALLENGES && context.mode !== 'observe';
  },
  challengerBringsRivals: (input: Input) => novelOffers(input).length >= MIN_RIVALS,
};

export const challengeUpdates = {
  noteTask: ({ context: { dossier }, event }: Input): Partial<LoopContext> =>
    event.type === 'user.prompted'
      ? { dossier: { ...dossier, task: [...dossier.task.slice(0, 1), event.text] } }
      : {},
  countChallenge: ({ context: { dossier, episode } }: Input): Partial<LoopContext> => ({
    dossier: { ...dossier, challenged: [...dossier.challenged, episode.claim] },
  }),
  adoptChallenge(input: Input): Partial<LoopContext> {
    const { context } = input;
    const offers = novelOffers(input).map((offer) => ({ ...offer, by: 'challenger' as const }));
    const round = withNewRound(context, offers);
    const listed = (round.hypotheses ?? [])
      .slice(-offers.length)
      .map(({ id, text, experimentCommand }) => `${id}: ${text} Experiment: \`${experimentCommand}\``);
    const text = `A challenger with a fresh context has read the ledger, and offers these hypotheses.${quoteOutput({ output: listed.join('\n') })}\nTest them with ${context.toolName} {action: "experiment", experimentCommand}.`;
    return {
      ...round,
      noveltyRefusals: 0,
      violations: 0,
      cause: undefined,
      step: { edited: false, violated: false },
      notices: withNotice(context.notices, 'challenger', text),
    };
  },
};

/** Those of the challenger's hypotheses that pass the checks that the agent's own must pass. */
function novelOffers({ context, event }: Input): HypothesisProposal[] {
  if (event.type !== 'challenge.finished') return [];
  const kept: HypothesisProposal[] = [];
  for (const offer of event.hypotheses.slice(0, MAX_HYPOTHESES))
    if (!noveltyProblem(context, [...kept, offer])) kept.push(offer);
  return kept;
}

/** The dossier with a gate's or an experiment's result. */
export function withResult(dossier: Dossier, event: SessionEvent): Dossier {
  const add = (subject: string, { exitCode, output }: Outcome) => {
    const result = `${subject} exited with ${exitCode ?? 'no known code'}.${quoteOutput({ output: clip(output, RESULT_CHARS) })}`;
    return { ...dossier, results: [...dossier.results.slice(1 - KEPT_RESULTS), result] };
  };
  if (event.type === 'gate.finished') return add(`Gate "${event.gateId}"`, event.outcome);
  return event.type === 'experiment.finished'
    ? add(`\`${event.experimentCommand}\``, event.outcome)
    : dossier;
}

/** All that a challenger is told. */
export function challengePrompt(context: LoopContext): string {
  const section = (title: string, lines: string[]) => `## ${title}\n${lines.join('\n') || 'None.'}`;
  const { dossier, gates } = context;
  return [
    'You are the challenger. Another agent is stuck on the task below, and has run out of ideas. Read the project, ' +
      'and find causes that it has not considered. You cannot change or run anything.',
    section('Task', dossier.task),
    section(
      'Gates',
      gates.map(({ id, command }) => `"${id}": \`${command}\``),
    ),
    section(
      'Falsified claims',
      falsifiedClaims(context).map(
        ({ id, rootCause, predictedGateId }) => `${id} (gate "${predictedGateId}"): ${rootCause}`,
      ),
    ),
    section(
      'Hypotheses and their experiments',
      episodeHypotheses(context).map(
        ({ id, status, text, experimentCommand, expect }) =>
          `${id} (${status}): ${text} Experiment: \`${experimentCommand}\`, expecting ${JSON.stringify(expect)}`,
      ),
    ),
    section('Results, oldest first', dossier.results),
    `Answer with ${MIN_RIVALS} to 4 rival hypotheses that restate none of the above. Give each a shell command that ` +
      'changes no file as its experiment, and what to expect of it if the hypothesis is true (by default, exit code 0). ' +
      'The experiments must be able to refute one rival and leave another standing.',
  ].join('\n\n');
}
