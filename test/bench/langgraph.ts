import { join } from 'node:path';
import { initialTransition, transition } from 'xstate';
import { Steersman } from '../../dist/actors.js';
import { concerns, describeCall, describeResult } from '../../dist/machines.js';
import { atLeast, inScratch, measured, median, timed } from './figures.ts';
import { openGraph } from './peers/langgraph.js';
import { untracked } from './session.ts';
import { makeProject, work, workCall } from './workload.ts';

const CALLS = 48;
const ROUNDS = 25;
/** The machines that hear every call. */
const HEARERS = concerns.filter(({ id }) =>
  ['guard', 'falsification', 'progress', 'stop', 'gear', 'valve'].includes(id),
);

/** A durable, supervised call beside the same loop in LangGraph.js with its SQLite saver, in alternating rounds. */
export default () =>
  inScratch(async (folder) => {
    const workspace = makeProject(join(folder, 'project'), 10);
    const steersmen = [untracked, {}].map(
      (options, index) => new Steersman({ stateDir: join(folder, `state-${index}`) }, options),
    );
    const sessions = await Promise.all(
      steersmen.map((steersman) => steersman.open({ id: 'bench', workspace, host: { name: 'bench' } })),
    );
    const graphs = [
      openGraph(join(folder, 'same.db'), nextEvent, asNodes(sessions[0].info)),
      openGraph(join(folder, 'empty.db'), (position) => workCall(position >> 1)[position % 2]),
    ];
    const rivals = [
      ...sessions.map((session) => (from) => work(session, from, from + CALLS)),
      ...graphs.map((play) => (from) => play(2 * from, 2 * (from + CALLS))),
    ];
    const times = rivals.map(() => []);
    for (let from = 0; from < ROUNDS * CALLS; from += CALLS) {
      for (const [index, play] of rivals.entries()) times[index].push(await timed(() => play(from)));
    }
    for (const steersman of steersmen) await steersman.close();
    const [ours, tracking, same, empty] = times.map((list) => (1000 * median(list)) / CALLS);
    return [
      measured('a durable call in Steersman', ours, 'µs'),
      measured('the same loop in LangGraph.js', same, 'µs'),
      atLeast('Steersman is faster by', same / ours, '×', 10),
      measured('while it also tracks 10 files, by', same / tracking, '×'),
      measured('than a graph that only saves each event, by', empty / ours, '×'),
    ];
  });

/** A call is judged at an even position, and finishes at the next. */
function nextEvent(position: number, states) {
  if (position % 2) {
    const outcome = describeResult(workCall(position >> 1)[1], 2000);
    return { type: 'call.finished', call: states.event.call, outcome, at: position };
  }
  const call = describeCall(workCall(position >> 1)[0]);
  const opinions = HEARERS.map(
    (concern) =>
      states[concern.id] && concern.verdict?.(concern.machine.resolveState(states[concern.id]), call),
  );
  const verdict = opinions.find((opinion) => opinion?.decision === 'deny') ?? { decision: 'allow' };
  return { type: 'call.judged', call, verdict, at: position };
}

/** The same machines, each as a function from its saved state and an event to its next state. */
function asNodes(session) {
  const step = (machine) => (saved, event) => {
    const before = saved ? machine.resolveState(saved) : initialTransition(machine, session)[0];
    const [{ value, context }] = transition(machine, before, event);
    return { value, context };
  };
  return Object.fromEntries(HEARERS.map(({ id, machine }) => [id, step(machine)]));
}
