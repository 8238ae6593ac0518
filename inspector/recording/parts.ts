import type { StateValue } from 'xstate';
import type { Supervisor } from '../../actors/supervisor/supervisor.ts';
import type { Part } from '../../machines/concern.ts';
import type { Catalogue } from '../chart/catalogue.ts';
import { graphOf } from '../chart/graph.ts';
import { activeStates } from '../page/charts/states.ts';
import type { ActorState, Frame, Move } from './frame.ts';

/** Describes the statecharts that a machine keeps in its context, as if it had spawned them. */
export class PartTracer {
  readonly #catalogue: Catalogue;
  /** Each part as it was last described, by its path. */
  readonly #described = new Map<string, ActorState>();
  readonly #below = new WeakMap<ActorState, Frame>();
  #seq = 0;

  constructor(catalogue: Catalogue) {
    this.#catalogue = catalogue;
  }

  /** A session's frame at a position, with each machine's parts beneath it. */
  addTo(frame: Frame, supervisor: Supervisor, seq: number): Frame {
    if (seq !== this.#seq && seq !== this.#seq + 1) this.#described.clear();
    this.#seq = seq;
    return frame.flatMap((actor) => {
      const concern = supervisor.charts.concerns.find(({ id, parts }) => parts && id === actor.name);
      const snapshot = concern && supervisor.find(concern);
      if (!snapshot) return actor;
      const below = this.#below.get(actor) ?? this.#describe(concern.parts?.(snapshot), actor);
      this.#below.set(actor, below);
      return [actor, ...below];
    });
  }

  #describe(parts: Part[] = [], parent: ActorState): Frame {
    return parts.flatMap((part) => {
      const { id: name, machine, value, context } = part;
      const path = `${parent.path}/${name}`;
      const known = this.#described.get(path);
      const state =
        known && known.context === context
          ? known
          : {
              path,
              name,
              depth: parent.depth + 1,
              status: 'active',
              value,
              context,
              chart: this.#catalogue.add(machine),
              move: (known && moveOf(part, known.value, this.#seq)) ?? known?.move,
            };
      this.#described.set(path, state);
      return [state, ...this.#describe(part.parts, state)];
    });
  }
}

/** No actor reports a part's transitions, so only those are named that alone lead from its old state to its new. */
function moveOf({ machine, value }: Part, before: StateValue | undefined, seq: number): Move | undefined {
  const left = activeStates(before);
  const entered = activeStates(value).filter((id) => !left.includes(id));
  if (entered.length === 0) return undefined;
  const transitions = entered.flatMap((id) => {
    const ways = graphOf(machine).transitions.filter(
      ({ source, targets, event }) => targets.includes(id) && (event === 'always' || left.includes(source)),
    );
    return ways.length === 1 ? ways.map((way) => way.id) : [];
  });
  return { seq, transitions };
}
