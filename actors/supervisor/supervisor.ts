import {
  type Actor,
  type AnyActorRef,
  type AnyMachineSnapshot,
  type AnyStateMachine,
  createActor,
  type InspectionEvent,
  type Snapshot,
  type SnapshotFrom,
} from 'xstate';
import type { Concern, Notice } from '../../machines/concern.ts';
import { concerns as builtIn } from '../../machines/concerns.ts';
import type { EffectRequest, EventBody, SessionEvent, SessionInfo } from '../../machines/events.ts';
import { createSupervisorMachine, type SupervisorContext } from './machine.ts';

/** Raise it when the supervisor's own states or context change. */
const SUPERVISOR_VERSION = 1;

/** A set of concerns, with the parent machine that spawns them. */
export interface Charts {
  concerns: Concern[];
  machine: ReturnType<typeof createSupervisorMachine>;
  /** Snapshots are keyed by it, so that one from other charts is never restored. */
  version: string;
}

export function defineCharts(concerns: Concern[] = builtIn): Charts {
  const version = [SUPERVISOR_VERSION, ...concerns.map(({ id, version }) => `${id}@${version}`)].join(' ');
  return { concerns, machine: createSupervisorMachine(concerns), version };
}

export interface SupervisorOptions {
  charts: Charts;
  inspect?: (event: InspectionEvent) => void;
}

/** One session's running machines. It does no I/O: its state is a fold of the events that it is sent. */
export class Supervisor {
  readonly charts: Charts;
  readonly actor: Actor<Charts['machine']>;
  /** The first error of each machine that threw when it was asked something. It is asked again all the same. */
  readonly #misanswered: Record<string, string> = {};
  readonly #children: Map<string, AnyActorRef | undefined>;

  /** Starts from nothing, or from what {@link persist} gave. A snapshot that does not restore whole throws. */
  constructor(session: SessionInfo, { charts, inspect }: SupervisorOptions, snapshot?: Snapshot<unknown>) {
    this.charts = charts;
    this.actor = createActor(charts.machine, { id: 'supervisor', input: session, snapshot, inspect });
    this.#children = new Map(Object.entries(this.actor.getSnapshot().children ?? {}));
    if (snapshot && !this.#isWhole()) throw new Error('The snapshot does not fit the machines.');
    this.actor.start();
  }

  get context(): SupervisorContext {
    return this.actor.getSnapshot().context;
  }

  /** The error of each machine that has thrown, on an event or on a question. */
  get errors(): Record<string, string> {
    return { ...this.#misanswered, ...this.context.broken };
  }

  send(event: SessionEvent): void {
    this.actor.send(event);
  }

  /** A machine's snapshot, unless it has thrown. */
  find<Machine extends AnyStateMachine>(concern: Concern<Machine>): SnapshotFrom<Machine> | undefined {
    const snapshot = this.#children.get(concern.id)?.getSnapshot();
    return snapshot?.status === 'active' ? (snapshot as SnapshotFrom<Machine>) : undefined;
  }

  /** A machine's snapshot, for work that cannot go on without it. */
  view<Machine extends AnyStateMachine>(concern: Concern<Machine>): SnapshotFrom<Machine> {
    const snapshot = this.find(concern);
    if (!snapshot)
      throw new Error(`The ${concern.id} machine has stopped: ${this.context.broken[concern.id]}`);
    return snapshot;
  }

  /** Puts a question to each working machine, and collects the answers that they have. */
  ask<Answer>(
    question: (concern: Concern, snapshot: AnyMachineSnapshot) => Answer | Answer[] | undefined,
  ): Answer[] {
    const answers: Answer[] = [];
    for (const concern of this.charts.concerns) {
      const snapshot = this.find(concern);
      try {
        const answer = snapshot && question(concern, snapshot);
        if (Array.isArray(answer)) answers.push(...answer);
        else if (answer !== undefined) answers.push(answer);
      } catch (error) {
        this.#misanswered[concern.id] ??= String(error);
      }
    }
    return answers;
  }

  notices(): Notice[] {
    return [...this.context.notices, ...this.ask<Notice>((_, { context }) => context.notices)];
  }

  requests(): EffectRequest[] {
    return this.ask((concern, snapshot) => concern.requests?.(snapshot));
  }

  followUp(): EventBody | undefined {
    for (const concern of this.charts.concerns) {
      const snapshot = concern.followUp && this.find(concern);
      try {
        const event = snapshot && concern.followUp?.(snapshot, this);
        if (event) return event;
      } catch (error) {
        this.#misanswered[concern.id] ??= String(error);
      }
    }
    return undefined;
  }

  /** The whole state as JSON, unless a machine has thrown: that is found again by replay. */
  persist(): Snapshot<unknown> | undefined {
    return this.#isWhole() ? this.actor.getPersistedSnapshot() : undefined;
  }

  #isWhole(): boolean {
    return (
      this.actor.getSnapshot().status === 'active' &&
      this.charts.concerns.every((concern) => this.find(concern))
    );
  }
}
