import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { editPrompt, Steersman } from '../../dist/actors.js';
import { atMost, inScratch, measured, median, timed, typical } from './figures.ts';

const SIZE = 1000;
const LAYER = 40;
const LIMIT_MS = 5;
const host = { name: 'bench' };

/** One root, then layers in which each task depends on three of the layer before. */
const tasks = Array.from({ length: SIZE }, (_, index) => ({
  id: `t${index}`,
  title: `Task ${index}`,
  dependsOn: index === 0 ? [] : [0, 1, 2].map((offset) => `t${Math.max(index - LAYER - offset, 0)}`),
  generatedPrompt: `Convert table ${index} and compare its row counts. `.repeat(8),
  claims: ['The row counts agree'],
}));
const plan = { workflowId: 'large', title: 'Large', level: 'L3', objective: 'Convert every table.', tasks };
const evidence = [{ artifact: 'counts.csv', method: 'compared', status: 'passed' }];

/** Whole tool calls on a graph of 1,000 tasks: parsing, the machines, the journal and the answer. */
export default () =>
  inScratch(async (folder) => {
    const workspace = join(folder, 'project');
    const settings = { stateDir: join(folder, 'state') };
    mkdirSync(workspace);
    const steersman = new Steersman(settings);
    const session = await steersman.open({ id: 'large', workspace, host });
    async function tool(name: string, args: object) {
      const { text, isError } = await session.callTool(`cybersyn_${name}`, args);
      if (isError) throw new Error(text);
      return text;
    }

    const starting = await timed(() => tool('start', plan));
    const updates = [];
    for (const { id } of tasks)
      updates.push(await timed(() => tool('task_update', { taskId: id, status: 'verified', evidence })));
    if (!(await tool('inspect', {})).includes('PASS')) throw new Error('The workflow did not pass.');

    let count = 0;
    const adding = await typical(41, () =>
      tool('task_update', { addTasks: [{ ...tasks[SIZE - 1], id: `more${++count}` }] }),
    );
    const editing = await typical(41, () =>
      editPrompt(session, { taskId: 't0', text: `Edit ${++count}.`, reason: 'bench' }, 'bench'),
    );
    await steersman.close();
    const resuming = await typical(9, () =>
      new Steersman(settings).open({ id: 'large', workspace, host, shared: true }),
    );
    return [
      atMost('verifying one of 1,000 tasks, median', median(updates), 'ms', LIMIT_MS),
      atMost('the same, 95th percentile', updates.toSorted((a, b) => a - b)[SIZE * 0.95], 'ms', LIMIT_MS),
      atMost('adding a task', adding, 'ms', LIMIT_MS),
      atMost('a prompt edit that voids them all', editing, 'ms', LIMIT_MS),
      measured('starting the graph, cold', starting, 'ms'),
      measured('resuming its session', resuming, 'ms'),
    ];
  });
