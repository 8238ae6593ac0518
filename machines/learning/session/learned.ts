import type { Rewards } from './bandit.ts';
import type { Variant } from './variants.ts';

/** What a project's approved proposals mean for one session. It is fixed, and journalled, at the session's start. */
export interface Learned {
  /** The ids of the proposals that apply to it. */
  proposals: string[];
  /** The ids of the gates that were added to its registry. A model wrote their commands. */
  added: string[];
  /** The ids of the gates that also run after every few steps with edits. */
  stricter: string[];
  /** The ids of the gates that wait for the end of a turn. */
  milestoneOnly: string[];
  patterns: { id: string; rootCause: string; sessions: number }[];
  bandit?: { variants: Variant[]; rewards: Rewards; seed: number };
}

/** On the stricter schedule, a gate is due after this many steps with edits. */
export const STRICTER_EDIT_STEPS = 3;
