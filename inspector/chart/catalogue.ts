import type { AnyStateMachine } from 'xstate';
import { type Graph, graphOf, isMachine } from './graph.ts';

/** The machines that have been seen, so that the page can ask for a chart by its key. */
export class Catalogue {
  readonly graphs = new Map<string, Graph>();

  /** Adds a machine and every machine that it names as an actor, and gives its key. */
  add(machine: AnyStateMachine): string {
    const graph = graphOf(machine);
    if (this.graphs.has(graph.key)) return graph.key;
    this.graphs.set(graph.key, graph);
    for (const logic of Object.values(machine.implementations.actors)) if (isMachine(logic)) this.add(logic);
    return graph.key;
  }
}
