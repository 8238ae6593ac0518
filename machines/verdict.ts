export type Decision = 'allow' | 'ask' | 'deny';

/** One machine's view of a call. */
export interface Opinion {
  decision: Decision;
  /** A refusal's reason goes to the model, and names the next legal step. */
  reason: string;
  rule?: string;
  /** With a refusal: the turn ends here. */
  endsTurn?: boolean;
}

/** The answer to a call or a stop, with the machine and the state that gave it. */
export interface Verdict extends Opinion {
  machine: string;
  state: string;
  /** In observe mode: the decision that another mode would have enforced. */
  withheld?: Decision;
}

const SEVERITY: Record<Decision, number> = { allow: 0, ask: 1, deny: 2 };

/** The stricter of two verdicts. Of two that allow, both reasons are kept; otherwise the first wins a tie. */
export function stricter(first: Verdict, second: Verdict): Verdict {
  if (first.decision === 'allow' && second.decision === 'allow') {
    return { ...first, reason: `${first.reason} ${second.reason}` };
  }
  const rank = ({ decision, endsTurn }: Verdict) => SEVERITY[decision] + (endsTurn ? 1 : 0);
  return rank(second) > rank(first) ? second : first;
}
