import type { AnyStateMachine, SnapshotFrom, StateValue } from 'xstate';
import type { ToolCall } from './calls/call.ts';
import type { EffectRequest, EventBody, SessionEvent, SessionInfo } from './events.ts';
import type { Opinion } from './verdict.ts';

/**
 * A machine, and the pure questions that the supervisor asks of its snapshots.
 *
 * The machine takes a `SessionInfo` as input, and gets each `SessionEvent` that its chart names. Its context is
 * plain JSON. To tell the model something, it adds to `context.notices`, and empties that on `notices.delivered`.
 */
export interface Concern<Machine extends AnyStateMachine = AnyStateMachine> {
  id: string;
  /** Raise it when the states or the context change, so that stored snapshots are rebuilt by replay. */
  version: number;
  machine: Machine;
  /** Whether it also sees and judges the changes that subagents make. */
  governsSubagents?: boolean;
  /** A cheap test for events on which its chart would do nothing, so that they are not even sent. */
  ignores?(event: SessionEvent, snapshot: SnapshotFrom<Machine>, session: SessionInfo): boolean;
  /** What it thinks of a call that is about to run. */
  verdict?(snapshot: SnapshotFrom<Machine>, call: ToolCall): Opinion | undefined;
  /** Why the turn should not end yet, with the next step. The stop machine bounds the refusals. */
  objection?(snapshot: SnapshotFrom<Machine>): string | undefined;
  /** The effects that it awaits. A request leaves the list once its result, or `effect.interrupted`, arrives. */
  requests?(snapshot: SnapshotFrom<Machine>): EffectRequest[];
  /** An event to journal at once, which is how one machine tells the others something. */
  followUp?(snapshot: SnapshotFrom<Machine>, peers: Peers): EventBody | undefined;
  /** The statecharts whose states it keeps in its own context, so that they can be shown beneath it. */
  parts?(snapshot: SnapshotFrom<Machine>): Part[];
  /** Where it stands and why, in one line for a person. */
  report(snapshot: SnapshotFrom<Machine>): string;
}

/** One embedded statechart. Its id is unique among its siblings. */
export interface Part {
  id: string;
  machine: AnyStateMachine;
  value: StateValue;
  context: unknown;
  parts?: Part[];
}

/** The session's other machines. One that is absent, or has thrown, has no snapshot. */
export interface Peers {
  find<Machine extends AnyStateMachine>(concern: Concern<Machine>): SnapshotFrom<Machine> | undefined;
}

/** A fact for the model, given before its next request. */
export interface Notice {
  kind: string;
  text: string;
}
