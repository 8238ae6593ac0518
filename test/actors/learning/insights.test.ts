import { expect, onTestFinished, test } from 'vitest';
import { readInsights } from '../../../actors/learning/insights.ts';
import { DAY_MS } from '../../../machines/learning/tally/tally.ts';
import { editJournal, GATES, makePlace, STRICT } from '../../harness/place.ts';
import { adding, openAgent } from '../fixture.ts';
import { simulatedWorld } from './world.ts';

function makeWorld(settings: object = STRICT) {
  const place = makePlace();
  const world = simulatedWorld(place.stateDir, { settings });
  onTestFinished(() => world.steersman.close());
  return { ...world, place, insights: async () => (await readInsights(world.store)).overall };
}

test('a real session’s gate runs, claims and refusals are counted', async () => {
  const agent = await openAgent();
  await agent.write(...adding('0'));
  await agent.claim('the cache is stale');
  await agent.write(...adding('a * b'));
  await agent.verify();
  const { projects } = await readInsights(agent.steersman.store);
  expect(projects).toMatchObject([
    {
      project: agent.place.workspace,
      sessions: 1,
      incidents: { refusals: 1, stalls: 0, escalations: 0, unverified: 0 },
      gates: [{ id: 'test', runs: 1, failureRate: { hits: 1, of: 1, estimate: null }, meanMs: null }],
      claims: [{ kind: 'state', falsified: { hits: 1, of: 1, estimate: null } }],
    },
  ]);
  expect(projects[0].gates[0].totalMs).toBeGreaterThan(0);
});

test('stalls, escalations and unverified stops are counted', async () => {
  const stalled = await openAgent({ settings: {} });
  for (let repeat = 0; repeat < 6; repeat++) {
    await stalled.session.beforeStep();
    await stalled.bash('cat missing.txt');
  }
  const stuck = await openAgent({
    place: stalled.place,
    id: 'two',
    settings: { ...STRICT, backstopRounds: 1 },
  });
  await stuck.write(...adding('0'));
  await stuck.session.beforeStep();
  const hasty = await openAgent({ place: stalled.place, id: 'three', settings: { gateRegistry: GATES } });
  await hasty.write(...adding('0'));
  while ((await hasty.session.beforeStop()).decision === 'deny');
  const { overall } = await readInsights(hasty.steersman.store);
  expect(overall.incidents).toMatchObject({ stalls: 1, escalations: 1, unverified: 1 });
});

test('a figure is unmeasured until it has ten samples', async () => {
  const world = makeWorld();
  await world.repeat(9, (agent, index) => agent.gate('test', index > 1, 300));
  expect(await world.insights()).toMatchObject({
    gates: [{ failureRate: { estimate: null }, meanMs: null }],
    timeline: { periods: [{ sessions: 9, perSession: null }] },
  });
  await world.play((agent) => agent.gate('test', true, 300));
  expect(await world.insights()).toMatchObject({
    gates: [{ failureRate: { estimate: { value: 0.2 } }, meanMs: 300, totalMs: 3000, streak: 8 }],
    timeline: { periods: [{ sessions: 10, perSession: { stalls: 0 } }] },
  });
});

test('a gate whose command has changed starts from nothing', async () => {
  const world = makeWorld();
  await world.play((agent) => agent.gate('test', false));
  await world.play((agent) => agent.gate('test', true), {
    settings: { gateRegistry: [{ id: 'test', command: 'make' }] },
  });
  expect(
    (await world.insights()).gates.map(({ command, failureRate }) => [command, failureRate.hits]),
  ).toEqual([
    ['make', 0],
    ['node check.js', 1],
  ]);
});

test('time is told in days, and in weeks from Monday once it spans many', async () => {
  const world = makeWorld();
  await world.play(() => {});
  world.clock.now += 2 * DAY_MS;
  await world.play(() => {});
  expect((await world.insights()).timeline).toMatchObject({
    days: 1,
    periods: [{ sessions: 1 }, { sessions: 0 }, { sessions: 1 }],
  });
  world.clock.now += 60 * DAY_MS;
  await world.play(() => {});
  const { days, periods } = (await world.insights()).timeline;
  expect([days, new Date(periods[0].from).getUTCDay(), periods[0].sessions, periods.at(-1).sessions]).toEqual(
    [7, 1, 2, 1],
  );
});

test('what a fork inherits is not counted again', async () => {
  const world = makeWorld();
  await world.play((agent) => agent.attempt('a stale cache', true), { id: 'parent' });
  await world.play((agent) => agent.attempt('a stale cache', false), { forkOf: { id: 'parent' } });
  expect(await world.insights()).toMatchObject({
    gates: [{ runs: 2 }],
    claims: [{ falsified: { hits: 1, of: 2 } }],
  });
});

test('a subagent’s checks, gate runs and refusals are counted once, and it is no session of its own', async () => {
  const parent = await openAgent();
  const child = await openAgent({ place: parent.place, id: 'child', open: { parent: parent.session } });
  await child.bash('node check.js');
  await child.write(...adding('0'));
  expect((await readInsights(parent.steersman.store)).overall).toMatchObject({
    sessions: 1,
    incidents: { refusals: 1 },
    gates: [{ runs: 1 }],
    checks: [{ command: 'node check.js', failureRate: { of: 1 } }],
  });
});

test('a cause that is falsified in three sessions is a pattern, in any wording, and in its own project only', async () => {
  const world = makeWorld();
  await world.play((agent) => agent.attempt('The price cache is stale', false));
  await world.play((agent) => agent.attempt('I think the price cache is outdated', false));
  await world.play((agent) => agent.attempt('The price cache is stale', false), {
    workspace: '/simulated/blog',
  });
  await world.play((agent) => agent.attempt('The price cache is not stale', false));
  expect((await world.insights()).patterns).toEqual([]);
  await world.play((agent) => agent.attempt('stale price cache', false));
  expect((await world.insights()).patterns).toMatchObject([{ project: world.project, sessions: 3 }]);
  await world.repeat(3, (agent) => agent.attempt('The price cache is stale', true));
  expect((await world.insights()).patterns).toEqual([]);
});

test('rule 2: the stored figures are those that the journals’ entries give', async () => {
  const world = makeWorld();
  await world.repeat(12, async (agent, index) => {
    await agent.run('npm run lint', index % 3 > 0);
    await agent.struggle(index % 2 ? 'a stale cache' : 'a missing await', () => index % 4 > 0);
  });
  const stored = await readInsights(world.store);
  editJournal(world.place, 'DELETE FROM tallies; DELETE FROM snapshots');
  expect(await readInsights(world.store, { replayWith: world.steersman.charts })).toEqual(stored);

  editJournal(world.place, `UPDATE entries SET body = replace(body, '"exitCode":1', '"exitCode":0')`);
  await expect(readInsights(world.store, { replayWith: world.steersman.charts })).rejects.toThrow(
    'is damaged',
  );
});

test('rule 2: a model gets no reward for predicting failure, or for editing the tests', async () => {
  const world = makeWorld({ ...STRICT, gateRegistry: [...GATES, { id: 'lint', command: 'npm run lint' }] });
  await world.play(async (agent) => {
    await agent.attempt('a stale cache', false);
    await agent.inquire();
    await agent.claim('the ledger');
    await agent.session.record({ type: 'files.changed', paths: ['test/cart.test.js'], by: 'agent' });
    await agent.gate('test', true);
  });
  await world.play(async (agent) => {
    await agent.claim('a stale cache', 'test', false);
    await agent.edit();
    await agent.gate('test', true);
    await agent.inquire();
    await agent.claim('the ledger', 'lint', false);
    await agent.edit();
    await agent.gate('lint', false);
  });
  await world.play((agent) => agent.struggle('a stale cache', () => true));
  const { claims, strategies } = await world.insights();
  expect(claims).toMatchObject([{ falsified: { hits: 3 } }, { falsified: { hits: 0, of: 3 } }]);
  expect(strategies).toMatchObject([{ kind: 'state', variant: 'default', recovered: { hits: 1, of: 3 } }]);
});
