import fc from 'fast-check';
import { parse } from 'flatted';
import { expect, onTestFinished, test } from 'vitest';
import { assign, setup } from 'xstate';
import { replay } from '../../actors/journal/replay.ts';
import { REEL_LENGTH, spanAround } from '../../inspector/recording/frame.ts';
import { callEndpoint } from '../../inspector/server/endpoints.ts';
import { Inspection } from '../../inspector/server/inspection.ts';
import { concerns } from '../../machines/concerns.ts';
import { openAgent } from '../actors/fixture.ts';
import { journalOf } from '../harness/place.ts';
import { recordRepair, tamper } from './fixture.ts';

function inspecting({ steersman }) {
  const inspection = new Inspection(steersman);
  inspection.patienceMs = Infinity;
  onTestFinished(() => inspection.close());
  const ask = (name, input = {}) => callEndpoint(inspection, name, { session: 'one', ...input });
  async function frameAt(seq) {
    const { head } = await inspection.record('one');
    const { first, frames } = await ask('reel', spanAround(seq, REEL_LENGTH, head.seq));
    return parse(frames)[seq - first];
  }
  return {
    ask,
    frameAt,
    actorAt: async (seq, wanted) => (await frameAt(seq)).find(({ name }) => name === wanted),
  };
}

async function read(agent, count, fails = (_index) => false) {
  for (let index = 0; index < count; index++)
    await agent.act('read', { file_path: `${index}.js` }, () => ({
      output: `${index}`,
      isError: fails(index),
    }));
}

test('any position, reached in any order, has the state that a replay gives, and the last transition', async () => {
  const agent = await recordRepair();
  await read(agent, 400, (index) => index % 7 === 0);
  const { frameAt, actorAt } = inspecting(agent);
  const { store, charts } = agent.steersman;
  const record = await store.session('one');
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 1, max: record.head.seq }), async (to) => {
      const { supervisor } = await replay(store, record, { charts, to });
      const frame = await frameAt(to);
      for (const concern of concerns) {
        const { value, context } = supervisor.view(concern);
        expect(frame.find(({ name }) => name === concern.id)).toMatchObject(
          JSON.parse(JSON.stringify({ value, context })),
        );
      }
    }),
    { seed: 1, numRuns: 15 },
  );
  const { events } = await journalOf(agent.place);
  const lastGate = events.findLastIndex(({ type }) => type === 'gate.finished') + 1;
  expect((await actorAt(record.head.seq, 'falsification')).move.seq).toBe(lastGate);
});

test('a machine that the inspector has never heard of appears with its chart and its own children', async () => {
  const task = setup({}).createMachine({ id: 'task', initial: 'queued', states: { queued: {} } });
  const machine = setup({ actors: { task } }).createMachine({
    id: 'planner',
    context: {},
    initial: 'waiting',
    states: {
      waiting: {
        on: { 'user.prompted': { target: 'working', actions: assign({ goal: ({ event }) => event.text }) } },
      },
      working: { invoke: { id: 'first', src: 'task' } },
    },
  });
  const agent = await openAgent({
    options: { concerns: [...concerns, { id: 'planner', version: 1, machine, report: () => '' }] },
  });
  await agent.session.userPrompted('Ship it');
  const { ask, frameAt } = inspecting(agent);
  const [planner, child] = (await frameAt(agent.session.recorder.head.seq)).slice(-2);
  expect(planner).toMatchObject({
    path: 'supervisor/planner',
    value: 'working',
    context: { goal: 'Ship it' },
  });
  expect(child).toMatchObject({ path: 'supervisor/planner/first', depth: 2, value: 'queued' });
  const { arrows } = await ask('chart', { key: planner.chart });
  expect(arrows[0].lines).toMatchObject([{ text: 'user.prompted', transition: planner.move.transitions[0] }]);
  expect((await ask('chart', { key: child.chart })).name).toBe('task');
});

test('the evidence puts gates and hypotheses under their claim, and experiments under their hypothesis', async () => {
  const { roots } = await inspecting(await recordRepair()).ask('evidence');
  const outline = (nodes, indent = '') =>
    nodes.flatMap(({ title, statuses, children }) => [
      `${indent}${title}: ${statuses.map(({ status }) => status).join(', ')}`,
      ...outline(children, `${indent}  `),
    ]);
  expect(outline(roots.slice(1))).toEqual([
    'Gate test: failed',
    'Claim C1: open, falsified',
    '  Gate test: failed',
    '  Hypothesis H1: open, survived',
    '    Experiment: exit 0',
    '  Hypothesis H2: open, refuted',
    '    Experiment: exit 0',
    'Claim C2: open, corroborated',
    '  Gate test: passed',
  ]);
  expect(roots.at(-1).children[0].output).toContain('2 + 3 gave 5');
});

test('the signal has the rate, the gears and the notices, and stays small for a long session', async () => {
  const agent = await openAgent({ settings: { mode: 'adaptive' } });
  await read(agent, 6, () => true);
  await agent.session.beforeStep();
  await read(agent, 900);
  const { rates, gears, marks, control, results } = await inspecting(agent).ask('signal');
  expect(results).toBe(906);
  expect(rates.length).toBeLessThanOrEqual(601);
  expect(Math.max(...rates.map(({ rate }) => rate))).toBeCloseTo(1 - (1 - control.alpha) ** 6);
  expect(gears.map(({ gear }) => gear)).toEqual(expect.arrayContaining(['conservative', 'deep', 'fast']));
  expect(marks).toMatchObject([{ kind: 'notice' }]);
});

test('damage done after a session was first read is found, and the machines stop before it', async () => {
  const agent = await recordRepair();
  const { ask, frameAt } = inspecting(agent);
  expect((await ask('chain')).damage).toBeUndefined();
  await ask('evidence');
  tamper(agent.place, "UPDATE entries SET body = '{' WHERE seq = 9");
  expect((await ask('chain')).damage).toMatchObject({ seq: 9 });
  expect(await ask('evidence')).toMatchObject({ upTo: 8, reading: false });
  expect(await frameAt(8)).toBeDefined();
  expect(await frameAt(9)).toBeUndefined();
});

test('bad input is answered with its cause', async () => {
  const { ask } = inspecting(await openAgent());
  await expect(ask('constructor')).rejects.toThrow('There is no endpoint "constructor"');
  await expect(ask('reel', { after: 0, to: 1e9 })).rejects.toThrow('expected 1 to 100 positions');
  await expect(ask('evidence', { session: 'nope' })).rejects.toThrow('"nope"');
  await expect(ask('decide', { decision: 'resume' })).rejects.toThrow('There is nothing to resume');
});

test('a long session that has no snapshot of these charts is shown the same', async () => {
  const agent = await openAgent();
  await read(agent, 1200, (index) => index % 3 === 0);
  const { signal } = (await inspecting(agent).actorAt(2350, 'gear')).context;
  tamper(agent.place, 'DELETE FROM snapshots');
  expect((await inspecting(agent).actorAt(2350, 'gear')).context.signal).toEqual(signal);
  expect(signal.results).toBeGreaterThan(1000);
});
