import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { simulatedWorld } from '../../actors/learning/world.ts';
import { runHarness, steersman } from '../../harness/harness.ts';
import { edit, read } from '../../harness/model.ts';
import { editJournal, makePlace, STRICT } from '../../harness/place.ts';

async function withPast(script, settings = {}) {
  const place = makePlace();
  const world = simulatedWorld(place.stateDir, { project: place.workspace, settings });
  await world.repeat(5, script);
  await world.play((agent) => agent.run('make'), { workspace: '/simulated/blog' });
  await world.steersman.close();
  const run = (...args) => steersman(place, args);
  return { place, run, json: async (...args) => JSON.parse((await run(...args, '--json')).stdout) };
}

test('a mined gate, approved on the command line, refuses a false "done" in the real harness', async () => {
  const { place, run, json } = await withPast((agent) => agent.run('node check.js'));
  const [{ id }] = await json('proposals');
  expect((await run('proposals', 'approve', id.slice(0, 6).toUpperCase())).stdout).toContain(
    'next new session',
  );

  const script = [
    read('add.js'),
    edit('add.js', 'a - b', 'a * b'),
    'Done.',
    edit('add.js', 'a * b', 'a + b'),
    'Fixed.',
  ];
  const { stdout, notices } = await runHarness(place, { script });
  expect(stdout).toBe('Fixed.');
  expect(notices.at(-1)).toMatch(/Gate "node-check-js-\w+" failed.*2 \+ 3 gave 6/s);
  expect(await json('proposals', 'show', id)).toMatchObject({ prediction: { observed: { hits: 1, of: 1 } } });
  expect(await json('proposals', 'revert', id)).toMatchObject({ standing: 'reverted' });
  expect(await json('insights', '--replay')).toEqual(await json('insights'));
  expect((await run('verify')).exitCode).toBe(0);
});

test('a proposal shows a long command whole, and bad requests are refused with their cause', async () => {
  const command = `npm test -- ${'case '.repeat(150)}last`;
  const { run, json } = await withPast((agent) => agent.run(command));
  expect((await run('proposals')).stdout).toContain(command);
  const [{ id }] = await json('proposals', 'list', '--project', '.');
  const refusals = [
    [['proposals', 'revert', id], 'which is proposed'],
    [['proposals', 'approve', 'zzz'], 'No proposal'],
    [['proposals', 'approve', ''], 'is empty'],
    [['proposals', 'aprove', id], 'Expected list, show'],
    [['insights', '--project', 'elsewhere'], 'No session has been recorded in'],
  ];
  for (const [args, cause] of refusals)
    expect(await run(...args)).toMatchObject({
      exitCode: 2,
      stdout: '',
      stderr: expect.stringContaining(cause),
    });
});

test('insights are given for each project and overall, with a model’s words as text', async () => {
  const { place, run } = await withPast(
    (agent) => agent.attempt('a \u001b[2Jstale \u202ecache', false),
    STRICT,
  );
  const { stdout } = await run('insights');
  expect(stdout).toContain(`Project ${place.workspace}: 5 sessions`);
  expect(stdout).toContain('Overall, 2 projects: 6 sessions');
  expect(stdout).toMatch(/test +5 +5 +unmeasured +unmeasured +500 ms +node check\.js/);
  expect(stdout).toContain('"a \\u001b[2Jstale \\u202ecache"');

  editJournal(place, `UPDATE entries SET body = replace(body, '"exitCode":1', '"exitCode":0')`);
  expect(await run('insights', '--replay')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('damaged'),
  });
});

test('runs that analyze has saved are no evidence', async () => {
  const place = makePlace();
  const steps = [{ tool: 'bash', args: { command: 'npm test' }, output: 'ok', exitCode: 0 }];
  const file = join(place.root, 'runs.jsonl');
  writeFileSync(file, [1, 2, 3, 4, 5, 6].map((id) => JSON.stringify({ id: `run-${id}`, steps })).join('\n'));
  const json = async (...args) => JSON.parse((await steersman(place, [...args, '--json'])).stdout);
  await steersman(place, ['analyze', file, '--save']);
  expect(await json('sessions')).toHaveLength(6);
  expect(await json('insights', '--replay')).toMatchObject({ overall: { sessions: 0 }, projects: [] });
  expect(await json('proposals')).toEqual([]);
});
