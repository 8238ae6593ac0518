import type { StateValue } from 'xstate';

/** The transitions with which an actor last changed state, and the position at which it took them. */
export interface Move {
  seq: number;
  transitions: string[];
}

/** One actor at one position. */
export interface ActorState {
  /** The ids from the root down to it, apart by slashes. */
  path: string;
  name: string;
  depth: number;
  /** The key of its chart. Only machines have one. */
  chart?: string;
  status: string;
  value?: StateValue;
  context: unknown;
  move?: Move;
}

/** Every actor at one position, each parent before its children. */
export type Frame = ActorState[];

/** Positions travel to the page in runs of this many, so that a step seldom needs the server. */
export const REEL_LENGTH = 100;
export const ENTRIES_PER_PAGE = 200;

/** The positions that follow `after`, up to `to`. */
export interface Span {
  after: number;
  to: number;
}

/** The run of `length` positions that holds `seq`, cut short at `head`. */
export function spanAround(seq: number, length: number, head: number): Span {
  const after = Math.floor(Math.max(seq - 1, 0) / length) * length;
  return { after, to: Math.min(after + length, head) };
}

/** All the runs of `length` positions up to `head`. */
export const spansUpTo = (head: number, length: number): Span[] =>
  Array.from({ length: Math.ceil(head / length) }, (_, index) =>
    spanAround(index * length + 1, length, head),
  );
