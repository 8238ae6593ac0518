import { join } from 'node:path';
import { replay, Steersman, verifyChain } from '../../dist/actors.js';
import { concerns } from '../../dist/machines.js';
import { atLeast, atMost, inScratch, measured, median, timed, typical } from './figures.ts';
import { makeProject, work } from './workload.ts';

const host = { name: 'bench' };

/** Every machine but the one that has the workspace's files read, whose cost grows with the project. */
export const untracked = { concerns: concerns.filter(({ id }) => id !== 'workspace') };

/** The library: the cost of a call, of an idle session, and of reading a long journal back. */
export default () =>
  inScratch(async (folder) => {
    const workspace = makeProject(join(folder, 'project'), 10);
    const settings = { stateDir: join(folder, 'state') };
    return [
      ...(await callCost(
        'in memory',
        new Steersman(settings, { ...untracked, store: null }),
        workspace,
        100,
      )),
      ...(await callCost('with the journal', new Steersman(settings, untracked), workspace, 300)),
      ...(await trackingCost(folder)),
      ...(await readingBack(settings, workspace)),
      ...(await memory(settings, workspace)),
    ];
  });

async function callCost(where: string, steersman, workspace: string, limit: number) {
  const microseconds = async (session, from: number) =>
    (await timed(() => work(session, from, from + 48))) / 0.048;
  const long = await steersman.open({ id: 'long', workspace, host });
  await work(long, 0, 50_000);
  const [early, late] = [[], []];
  for (let round = 0; round < 41; round++) {
    const short = await steersman.open({ id: `short-${round}`, workspace, host });
    await work(short, 0, 50);
    early.push(await microseconds(short, 50));
    late.push(await microseconds(long, 50_000 + round * 48));
  }
  await steersman.close();
  return [
    atMost(`a tool call ${where}, after 100 events`, median(early), 'µs', limit),
    atMost(`a tool call ${where}, after 100,000 events`, median(late), 'µs', limit),
  ];
}

async function trackingCost(folder: string) {
  const figures = [];
  for (const files of [10, 100, 1000]) {
    const steersman = new Steersman({ stateDir: join(folder, `state-${files}`) });
    const session = await steersman.open({
      id: 'one',
      workspace: makeProject(join(folder, `${files}`), files),
      host,
    });
    let calls = 0;
    const ms = await typical(21, () => work(session, 48 * calls, 48 * ++calls));
    figures.push(measured(`a tool call with the journal and ${files} tracked files`, ms / 0.048, 'µs'));
    await steersman.close();
  }
  return figures;
}

async function readingBack(settings, workspace: string) {
  const { store, charts } = new Steersman(settings);
  const record = await store.session('long');
  const perSecond = async (read) => record.head.seq / ((await typical(3, read)) / 1000);
  const resume = () => new Steersman(settings).open({ id: 'long', workspace, host });
  // The first resume replays, since the stored snapshots lack the workspace machine.
  await (await resume()).close();
  return [
    atLeast('replay', await perSecond(() => replay(store, record, { charts })), 'events/s', 20_000),
    atLeast('verify', await perSecond(() => verifyChain(store, record)), 'events/s', 100_000),
    atMost('resuming a 100,000-event session', await typical(9, resume), 'ms', 20),
  ];
}

async function memory(settings, workspace: string) {
  const steersman = new Steersman(settings);
  const heap = () => {
    globalThis.gc();
    return process.memoryUsage().heapUsed / 1000;
  };
  const open = async (id: string) => {
    const session = await steersman.open({ id, workspace, host });
    await work(session, 0, 2);
    return session;
  };
  await (await open('warm-up')).close();
  const baseline = heap();
  const idle = [];
  for (let index = 0; index < 1000; index++) idle.push(await open(`idle-${index}`));
  const each = (heap() - baseline) / idle.length;
  for (const session of idle.splice(0)) await session.close();
  for (let index = 0; index < 9000; index++) await (await open(`passing-${index}`)).close();
  const kept = heap() - baseline;
  await steersman.close();
  return [
    atMost('an idle session', each, 'KB', 50),
    measured('heap kept after 10,000 sessions have ended', kept, 'KB'),
  ];
}
