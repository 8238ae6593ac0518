import * as z from 'zod/mini';
import type { Outcome } from '../calls/outcome.ts';
import type { Gate } from '../gates/gate.ts';
import type { ChallengeFinished, ChallengeRequest } from './challenge.ts';

const sentence = z.string().check(z.trim(), z.minLength(1), z.maxLength(2000));

export const claimSchema = z.object({
  rootCause: sentence,
  predictedGateId: sentence,
  predictedOutcome: z._default(z.boolean(), true),
});

const expectationSchema = z.strictObject({
  exitCode: z.optional(z.int()),
  outputIncludes: z.optional(z.string().check(z.minLength(1), z.maxLength(2000))),
  outputExcludes: z.optional(z.string().check(z.minLength(1), z.maxLength(2000))),
});

export const hypothesisSchema = z.object({
  text: sentence,
  predictedObservable: z.optional(sentence),
  experimentCommand: sentence,
  expect: z.optional(expectationSchema),
});

export const experimentSchema = z.object({ experimentCommand: sentence });

export type ClaimProposal = z.output<typeof claimSchema>;
export type Expectation = z.output<typeof expectationSchema>;
export type HypothesisProposal = z.output<typeof hypothesisSchema>;

export type ArmedBy = 'strict mode' | 'approved plan' | 'stall' | 'human';

export interface ExperimentFinished {
  type: 'experiment.finished';
  experimentCommand: string;
  outcome: Outcome;
  /** Which of the request's `phrases` the whole output holds. */
  found: string[];
  /** The source files that it left changed. */
  changed: string[];
}

export type FalsificationEvent =
  | { type: 'plan.approved'; plan: string }
  | { type: 'loop.armed'; by: ArmedBy; gates: Gate[]; via?: string }
  | { type: 'loop.resumed'; via: string }
  | { type: 'loop.disarmed'; by: 'human' | 'steersman'; reason: string; via?: string }
  | ({ type: 'claim.proposed' } & ClaimProposal)
  | { type: 'verification.requested' }
  | { type: 'hypotheses.proposed'; hypotheses: HypothesisProposal[] }
  | { type: 'experiment.requested'; experimentCommand: string }
  | ExperimentFinished
  | ChallengeFinished
  | { type: 'human.unavailable'; reason: string };

export interface ExperimentRequest {
  kind: 'experiment';
  id: string;
  experimentCommand: string;
  /** The texts that the hypotheses expect in the output, or out of it. */
  phrases: string[];
}

export interface QuestionRequest {
  kind: 'question';
  id: string;
  question: string;
}

export type FalsificationRequest = ExperimentRequest | ChallengeRequest | QuestionRequest;
