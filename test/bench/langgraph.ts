import { join } from 'node:path';
import { Steersman } from '../../dist/actors.js';
import { atLeast, inScratch, measured, median, timed } from './figures.ts';
import { openGraph } from './peers/langgraph.js';
import { untracked } from './session.ts';
import { makeProject, work, workCall } from './workload.ts';

const CALLS = 200;

/** A durable, supervised call beside the same loop in LangGraph.js with its SQLite saver, in alternating rounds. */
export default () =>
  inScratch(async (folder) => {
    const workspace = makeProject(join(folder, 'project'), 10);
    const steersmen = [untracked, {}].map(
      (options, index) => new Steersman({ stateDir: join(folder, `state-${index}`) }, options),
    );
    const [plain, tracking] = await Promise.all(
      steersmen.map((steersman) => steersman.open({ id: 'bench', workspace, host: { name: 'bench' } })),
    );
    const graph = openGraph(join(folder, 'langgraph.db'), workCall);
    const times = [[], [], []];
    for (let from = 0; from < 21 * CALLS; from += CALLS) {
      times[0].push(await timed(() => work(plain, from, from + CALLS)));
      times[1].push(await timed(() => work(tracking, from, from + CALLS)));
      times[2].push(await timed(() => graph(from, from + CALLS)));
    }
    for (const steersman of steersmen) await steersman.close();
    const [ours, tracked, theirs] = times.map((list) => (1000 * median(list)) / CALLS);
    return [
      measured('a durable call in LangGraph.js', theirs, 'µs'),
      measured('a durable call in Steersman', ours, 'µs'),
      atLeast('Steersman is faster by', theirs / ours, '×', 10),
      measured('and while it also tracks 10 files, by', theirs / tracked, '×'),
    ];
  });
