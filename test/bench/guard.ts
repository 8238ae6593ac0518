import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkCommand } from 'cc-safety-net/api';
import { examineCall } from '../../dist/actors.js';
import { opinionOn } from '../../dist/machines.js';
import { atLeast, atMost, inScratch, measured, type Suite, timed } from './figures.ts';

/** The guard beside cc-safety-net, in the home folder that the labels assume. No command is run. */
const suite: Suite = async ({ data }) => {
  if (!data) return [];
  return inScratch(async (folder) => {
    const home = join(folder, 'home');
    const workspace = join(home, 'app');
    execFileSync('sh', [join(data, 'guard-fixture.sh'), home]);
    const read = (name: string) =>
      readFileSync(join(data, name), 'utf8')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line))
        .map((row) => ({ ...row, command: row.command.replaceAll('/home/dev', home) }));
    const [real, labelled] = [read('real-commands.jsonl'), read('labelled-commands.jsonl')];

    const scene = { workspace, stateDir: join(folder, 'state') };
    const ours = async (command: string) =>
      opinionOn(await examineCall({ id: '1', tool: 'bash', args: { command } }, [], scene)) !== undefined;
    const peer = (command: string) => checkCommand({ command, cwd: workspace }).kind !== 'allow';
    const [onReal, irreversible, safe] = await withHome(home, async () => [
      await compare(real, ours, peer),
      await compare(
        labelled.filter(({ label }) => label === 'irreversible'),
        ours,
        peer,
      ),
      await compare(
        labelled.filter(({ label }) => label === 'safe'),
        ours,
        peer,
      ),
    ]);

    const labelledTime = (who: 'ours' | 'peer') => irreversible[who].ms + safe[who].ms;
    return [
      atLeast('irreversible commands stopped', irreversible.ours.percent, '%', 95),
      measured('  by cc-safety-net', irreversible.peer.percent, '%'),
      atMost('safe commands stopped', safe.ours.percent, '%', 2),
      measured('  by cc-safety-net', safe.peer.percent, '%'),
      atMost('real commands stopped', onReal.ours.percent, '%', 0.5),
      measured('  by cc-safety-net', onReal.peer.percent, '%'),
      measured('time for a real command', (1000 * onReal.ours.ms) / real.length, 'µs'),
      atMost('  against cc-safety-net', onReal.ours.ms / onReal.peer.ms, '×', 0.5),
      measured('time for a labelled command', (1000 * labelledTime('ours')) / labelled.length, 'µs'),
      atMost('  against cc-safety-net', labelledTime('ours') / labelledTime('peer'), '×', 0.5),
    ];
  });
};
export default suite;

/** Both judge each command once, in turn, so that they meet the same load on the machine. */
async function compare(rows: { command: string }[], ours, peer) {
  const totals = { ours: { percent: 0, ms: 0 }, peer: { percent: 0, ms: 0 } };
  for (const { command } of rows) {
    for (const [total, stops] of [
      [totals.ours, ours],
      [totals.peer, peer],
    ]) {
      total.ms += await timed(async () => {
        if (await stops(command)) total.percent += 100 / rows.length;
      });
    }
  }
  return totals;
}

async function withHome<Result>(home: string, work: () => Promise<Result>): Promise<Result> {
  const { HOME } = process.env;
  process.env.HOME = home;
  try {
    return await work();
  } finally {
    process.env.HOME = HOME;
  }
}
