import { Annotation, END, START, StateGraph } from '@langchain/langgraph';
import { SqliteSaver } from '@langchain/langgraph-checkpoint-sqlite';

const State = Annotation.Root({
  index: Annotation(),
  until: Annotation(),
  call: Annotation(),
  verdict: Annotation(),
  outcome: Annotation(),
  rate: Annotation(),
});

/**
 * The supervised loop as a LangGraph graph: one node judges a call and one records its result, and each is saved
 * before the next starts. The nodes do next to nothing and one invocation runs many calls, which both favour it.
 */
export function openGraph(file, workCall) {
  const graph = new StateGraph(State)
    .addNode('judge', ({ index }) => ({ call: workCall(index)[0], verdict: 'allow' }))
    .addNode('record', ({ index, rate = 0 }) => ({
      outcome: workCall(index)[1],
      rate: rate * 0.8,
      index: index + 1,
    }))
    .addEdge(START, 'judge')
    .addEdge('judge', 'record')
    .addConditionalEdges('record', ({ index, until }) => (index < until ? 'judge' : END))
    .compile({ checkpointer: SqliteSaver.fromConnString(file) });
  const config = { configurable: { thread_id: 'bench' }, durability: 'sync', recursionLimit: 1e6 };
  return (index, until) => graph.invoke({ index, until }, config);
}
