import { Annotation, END, START, StateGraph } from '@langchain/langgraph';
import { SqliteSaver } from '@langchain/langgraph-checkpoint-sqlite';

/**
 * A durable supervision loop as a LangGraph graph. One node makes each event, and fans it out to a node for each
 * machine, whose state is a channel. Each step is saved before the next starts. It gives a function that plays
 * events `from` to `until` in one invocation, which favours LangGraph over one invocation a call.
 *
 * @param nextEvent gives the event at a position, from the machines' states.
 * @param machines maps a name to a function from that machine's state and an event to its next state.
 */
export function openGraph(file, nextEvent, machines = {}) {
  const names = Object.keys(machines);
  const channels = ['position', 'until', 'event', ...names].map((name) => [name, Annotation()]);
  const graph = new StateGraph(Annotation.Root(Object.fromEntries(channels)))
    .addNode('dispatch', (state) => ({
      event: nextEvent(state.position, state),
      position: state.position + 1,
    }))
    .addEdge(START, 'dispatch');
  const onward = ({ position, until }) => (position < until ? 'dispatch' : END);
  for (const name of names) {
    graph
      .addNode(`${name}-node`, (state) => ({ [name]: machines[name](state[name], state.event) }))
      .addEdge('dispatch', `${name}-node`);
  }
  // The machines' nodes run in one step, so an edge from one of them follows them all.
  graph.addConditionalEdges(names.length > 0 ? `${names[0]}-node` : 'dispatch', onward);
  const compiled = graph.compile({ checkpointer: SqliteSaver.fromConnString(file) });
  const config = { configurable: { thread_id: 'bench' }, durability: 'sync', recursionLimit: 1e6 };
  return (position, until) => compiled.invoke({ position, until }, config);
}
