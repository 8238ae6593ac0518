import type { AnyActorRef, InspectionEvent } from 'xstate';
import type { Catalogue } from '../chart/catalogue.ts';
import { isMachine, transitionId } from '../chart/graph.ts';
import type { ActorState, Frame, Move } from './frame.ts';

type Traced = Pick<AnyActorRef, 'id' | 'sessionId' | 'getSnapshot'> & { _parent?: Traced; logic?: unknown };

/** Watches a system of actors for the transitions that they take, and describes them as frames. */
export class Tracer {
  /** The position of the event that is being processed. */
  seq = 0;
  /** Each actor's latest move, by its path. */
  readonly moves = new Map<string, Move>();
  readonly #catalogue: Catalogue;
  readonly #described = new WeakMap<object, ActorState>();

  constructor(catalogue: Catalogue) {
    this.#catalogue = catalogue;
  }

  readonly inspect = (event: InspectionEvent): void => {
    if (event.type !== '@xstate.microstep') return;
    const taken = event._transitions
      .filter(({ target }) => target?.length)
      .flatMap((one) => transitionId(one) ?? []);
    if (taken.length === 0) return;
    const path = pathOf(event.actorRef as AnyActorRef);
    const earlier = this.moves.get(path);
    const transitions = earlier?.seq === this.seq ? [...earlier.transitions, ...taken] : taken;
    this.moves.set(path, { seq: this.seq, transitions });
  };

  /** An actor and all its descendants. One that has not changed is the same object as in the frame before. */
  frame(actor: Traced): Frame {
    const children: (Traced | undefined)[] = Object.values(actor.getSnapshot().children ?? {});
    return [this.describe(actor), ...children.flatMap((child) => (child ? this.frame(child) : []))];
  }

  describe(actor: Traced): ActorState {
    const snapshot = actor.getSnapshot();
    const path = pathOf(actor);
    const move = this.moves.get(path);
    const known = this.#described.get(snapshot);
    if (known?.path === path && known.move === move) return known;
    const { status, value, context, output, error } = snapshot;
    const state = {
      path,
      name: nameOf(actor),
      depth: depthOf(actor),
      status,
      value,
      move,
      chart: isMachine(actor.logic) ? this.#catalogue.add(actor.logic) : undefined,
      context: context ?? { output, error },
    };
    this.#described.set(snapshot, state);
    return state;
  }
}

/** An actor with no id of its own gets one from a counter, which differs from one replay to the next. */
const nameOf = ({ id, sessionId, logic }: Traced) => (id === sessionId && isMachine(logic) ? logic.id : id);

function pathOf(actor: Traced): string {
  return actor._parent ? `${pathOf(actor._parent)}/${actor.id}` : nameOf(actor);
}

const depthOf = ({ _parent }: Traced): number => (_parent ? depthOf(_parent) + 1 : 0);
