import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Steersman } from '../../dist/actors.js';
import { atLeast, inScratch, measured, median, timed } from './figures.ts';
import { openGraph } from './peers/langgraph.js';
import { work, workCall } from './workload.ts';

const CALLS = 200;

/** A durable, supervised call beside the same loop in LangGraph.js with its SQLite saver, in alternating rounds. */
export default () =>
  inScratch(async (folder) => {
    const workspace = join(folder, 'project');
    mkdirSync(workspace);
    const steersman = new Steersman({ stateDir: join(folder, 'state') });
    const session = await steersman.open({ id: 'bench', workspace, host: { name: 'bench' } });
    const graph = openGraph(join(folder, 'langgraph.db'), workCall);
    const [ours, theirs] = [[], []];
    for (let from = 0; from < 21 * CALLS; from += CALLS) {
      ours.push(await timed(() => work(session, from, from + CALLS)));
      theirs.push(await timed(() => graph(from, from + CALLS)));
    }
    await steersman.close();
    return [
      measured('a durable call in Steersman', (1000 * median(ours)) / CALLS, 'µs'),
      measured('a durable call in LangGraph.js', (1000 * median(theirs)) / CALLS, 'µs'),
      atLeast('Steersman is faster by', median(theirs) / median(ours), '×', 10),
    ];
  });
