import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openWorkflow } from '../../actors/tools/cybersyn/fixture.ts';
import { steersman } from '../../harness/harness.ts';
import { journalOf } from '../../harness/place.ts';

async function openCommandLine() {
  const agent = await openWorkflow();
  const prompt = (verb, args = [], options = {}) =>
    steersman(agent.place, ['prompt', verb, 'last', ...args], options);
  return { ...agent, prompt };
}

test('revises, lists, shows and rolls back a prompt, and the running session is told', async () => {
  const { prompt, verifyTask, session } = await openCommandLine();
  await verifyTask('a');
  const revised = await prompt(
    'revise',
    ['a', '--file', '-', '--reason', 'Wider.', '--expect-revision', '2', '--json'],
    { input: 'Do \u001b[2Jmore.\n' },
  );
  expect(JSON.parse(revised.stdout)).toMatchObject({
    revision: 3,
    verdict: 'HOLD',
    promptRevision: 2,
    invalidated: ['a', 'b', 'c'],
  });
  expect(await session.beforeStep()).toMatch(/revised the prompt of task "a".*Wider/);
  expect((await prompt('list')).stdout).toMatch(
    /HOLD.*\nTASK.*\na +ready +2 +human +Do \\u001b\[2Jmore\.\nb +stale/,
  );
  expect((await prompt('show', ['a', '--revision', '1'])).stdout).toBe('Do a.');

  expect((await prompt('rollback', ['a', '1', '--reason', 'Too wide.'])).stdout).toMatch(/at revision 3/);
  expect((await prompt('show', ['a'])).stdout).toBe('Do a.');
  expect((await prompt('history', ['a'])).stdout).toMatch(
    /3 +rollback +human \(command line\) .* Too wide\./,
  );
});

test('reads a file alike however an editor saved it', async () => {
  const { prompt, place } = await openCommandLine();
  const saved = '\uFEFFGröße\r\nprüfen.\r\n\r\n';
  const files = {
    a: Buffer.from(saved),
    b: Buffer.from(saved, 'utf16le'),
    c: Buffer.from(saved, 'utf16le').swap16(),
  };
  for (const [id, bytes] of Object.entries(files)) {
    writeFileSync(join(place.workspace, id), bytes);
    await prompt('revise', [id, '--file', id, '--reason', 'why']);
  }
  const { tasks } = JSON.parse((await prompt('list', ['--json'])).stdout);
  expect(tasks.map((task) => task.prompt.text)).toEqual(Array(3).fill('Größe\nprüfen.'));
});

test('refuses a bad edit with its cause and exit code 2, and journals nothing', async () => {
  const { prompt, place, tool } = await openCommandLine();
  await tool('task_update', { taskId: 'a', status: 'running' });
  writeFileSync(join(place.workspace, 'latin'), Buffer.from('Größe', 'latin1'));
  const before = await journalOf(place);
  const why = ['--reason', 'why'];
  for (const [verb, args, cause] of [
    ['revise', ['b', '--text', 'New.'], /--reason/],
    ['revise', ['b', '--text', 'New.', '--reason', ' '], /reason: expected text that is not blank/],
    ['revise', ['b', ...why], /--text or --file/],
    ['revise', ['b', '--file', 'latin', ...why], /Save it as UTF-8/],
    ['revise', ['b', '--text', 'x'.repeat(24_001), ...why], /too long/],
    ['revise', ['b', '--text', 'New.', '--expect-revision', '1', ...why], /Revision 1 is stale/],
    ['revise', ['a', '--text', 'New.', ...why], /running: a/],
    ['rollback', ['b', '7', ...why], /no such revision/],
    ['show', ['z'], /Unknown task "z"/],
  ])
    expect(await prompt(verb, args)).toMatchObject({
      exitCode: 2,
      stdout: '',
      stderr: expect.stringMatching(cause),
    });
  expect((await journalOf(place)).head).toEqual(before.head);
});
