import type { ClaimKind } from './kinds.ts';
import type { Variant } from './session/variants.ts';

/** What the falsification loop made of a claim, written down so that the journal can be counted without the loop. */
export interface ClaimSettled {
  type: 'claim.settled';
  id: string;
  kind: ClaimKind;
  rootCause: string;
  status: 'corroborated' | 'falsified' | 'withdrawn';
  /** Its gate was seen to pass, with no edit to tests or to the gate's script before that. */
  repaired: boolean;
}

/** What approved proposals mean for a claim that has just opened. */
export interface ClaimAdvised {
  type: 'claim.advised';
  id: string;
  kind: ClaimKind;
  /** The bandit's choice for the inquiry that follows if the claim is falsified, and the seed of its draw. */
  strategy?: { variant: Variant; seed: number };
  /** The proposal of the failure pattern that the claim resembles. */
  pattern?: string;
}

/** The stricter schedule wants a gate run. `claim` is the open claim that the result will settle. */
export interface GateDue {
  type: 'gate.due';
  gateId: string;
  claim?: string;
}

export type LearningEvent = ClaimSettled | ClaimAdvised | GateDue;
