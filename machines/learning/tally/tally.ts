import type { SessionInfo } from '../../events.ts';
import type { Gate } from '../../gates/gate.ts';
import type { ClaimKind } from '../kinds.ts';
import type { Rewards } from '../session/bandit.ts';
import type { Count } from '../statistics.ts';

/** Raise it when a tally's shape or meaning changes. A stored tally of another version is not read. */
export const TALLY_VERSION = 1;
export const DAY_MS = 86_400_000;

export const INCIDENTS = ['stalls', 'refusals', 'escalations', 'unverified'] as const;
export type Incident = (typeof INCIDENTS)[number];

export interface GateTally extends Pick<Gate, 'id' | 'command' | 'milestone'> {
  /** It is in the session's registry, and not just the check on which a stall armed the loop. */
  registered: boolean;
  passed: number;
  failed: number;
  inconclusive: number;
  /** Passes since the last failure. */
  streak: number;
  /** The runs whose duration is known, and their sum. */
  timed: number;
  ms: number;
  /** Whether it failed at a stop, in the first turn in which it ran. */
  failedAtStop?: boolean;
  /** Whether it failed, the first time that the stricter schedule made it due. */
  failedWhenDue?: boolean;
}

export interface CauseTally {
  text: string;
  /** Its content words, which are costly to find again. */
  words: string;
  falsified: boolean;
}

/**
 * What one session adds to the insights: a bounded fold of its journal. A field that a prediction is tested on is
 * set once and never changes, so that it is the same whenever someone looks.
 */
export interface Tally {
  version: number;
  startedAt: number;
  /** Only an `own` session is an independent sample. */
  origin: 'own' | 'fork' | 'subagent';
  /** The approved proposals that applied to it. */
  proposals: string[];
  /** By days since 1970, UTC. A day on which the session was active has an entry. */
  days: Record<number, Partial<Record<Incident, number>>>;
  gates: GateTally[];
  /** The checks that the agent ran of its own accord. */
  checks: { command: string; runs: number; failed: number }[];
  /** Falsified claims, of those that a gate settled. */
  claims: Partial<Record<ClaimKind, Count>>;
  causes: CauseTally[];
  rewards: Rewards;
  /** Whether the first inquiry ended in a recovery. */
  recovered?: boolean;
  /** By pattern: whether the claim at which it was shown was falsified. */
  warned: Record<string, boolean>;
}

/** A tally with the session that it belongs to. */
export interface SessionTally {
  id: string;
  workspace: string;
  tally: Tally;
}

export function emptyTally({ settings, parent, learned }: SessionInfo): Tally {
  return {
    version: TALLY_VERSION,
    startedAt: 0,
    origin: parent ? 'subagent' : 'own',
    proposals: learned?.proposals ?? [],
    gates: settings.gateRegistry.map((gate) => emptyGate(gate, true)),
    ...noCounts(),
  };
}

export const noCounts = () => ({ days: {}, checks: [], claims: {}, causes: [], rewards: {}, warned: {} });

export const emptyGate = (
  { id, command, milestone }: Pick<Gate, 'id' | 'command' | 'milestone'>,
  registered: boolean,
): GateTally => ({
  id,
  command,
  registered,
  ...(milestone && { milestone }),
  passed: 0,
  failed: 0,
  inconclusive: 0,
  streak: 0,
  timed: 0,
  ms: 0,
});

/** A gate whose command has changed is another gate. */
export const isSameGate = (a: Pick<Gate, 'id' | 'command'>, b: Pick<Gate, 'id' | 'command'>) =>
  a.id === b.id && a.command === b.command;
