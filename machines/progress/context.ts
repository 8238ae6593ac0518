import type { Notice } from '../concern.ts';
import type { SessionEvent, SessionInfo } from '../events.ts';
import { type KnownGate, knowGate } from '../gates/gate.ts';
import type { Failure } from './failures.ts';
import { EMPTY_MEMORY, type Memory, type Novelty } from './memory.ts';

/** How each kind of result moves the staleness, which never falls below 0. */
export const WEIGHTS: Record<Novelty, number> = { new: -1, neutral: 0, repeat: 1 };
/** The staleness at which a stall begins, and its ceiling. The stall is over at 0. */
export const STALL_AT = 3;
export const MAX_STALENESS = 6;

/** Rounds of edits with the same failure that bring the notice, and that arm the loop. */
export const NOTICE_ROUNDS = 5;
export const ARMING_ROUNDS = 6;
/** Repeats after the notice before any is refused, and refusals before the turn is ended. */
export const GRACE_REPEATS = 2;
export const MAX_REFUSALS = 3;

/** A call that has brought nothing new. */
export interface Repeat {
  call: string;
  name: string;
  times: number;
  as: 'result' | 'failure' | 'refusal' | 'edit';
}

/** What a message from the user clears. */
interface Ladder {
  memory: Memory;
  staleness: number;
  /** The latest repeats, as evidence. */
  repeats: Repeat[];
  /** The calls that have repeated since anything last changed. Only these are ever refused. */
  spent: string[];
  /** Repeats since the notice reached the model, and refusals of them. */
  ignored: number;
  refusals: number;
  failures: Failure[];
  edits: number;
}

export interface ProgressContext extends Ladder {
  workspace: string;
  /** The gates of the settings. */
  gates: KnownGate[];
  /** The gate that this machine arms the loop with. */
  gate?: KnownGate;
  armings: number;
  /** Why that loop is to be disarmed. */
  release?: string;
  notices: Notice[];
}

/** What a guard or an action gets. */
export interface Input {
  context: ProgressContext;
  event: SessionEvent;
}

export const CLEAR_LADDER: Ladder = {
  memory: EMPTY_MEMORY,
  staleness: 0,
  repeats: [],
  spent: [],
  ignored: 0,
  refusals: 0,
  failures: [],
  edits: 0,
};

export const initialContext = ({ settings, workspace }: SessionInfo): ProgressContext => ({
  ...CLEAR_LADDER,
  workspace,
  gates: settings.gateRegistry.map((gate) => knowGate(gate, workspace)),
  armings: 0,
  notices: [],
});

/** The check that has failed the same way for at least so many rounds. */
export const failingFor = ({ failures }: ProgressContext, rounds: number) =>
  failures.findLast((failure) => failure.rounds >= rounds);
