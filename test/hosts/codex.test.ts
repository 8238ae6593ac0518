import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { converse } from '../../plugin/init/converse.ts';
import { bash, call } from '../harness/model.ts';
import { journalOf, STRICT } from '../harness/place.ts';
import { AGENTS, attach, transcriptsOf } from './agents.ts';
import { makeUser, type User } from './user.ts';

const AS_A_USER_WOULD = ['-m', 'gpt-5.5'];

/** Stores what a person's review in `/hooks` stores. */
async function trustHooks(user: User) {
  const { data } = await converse(
    ['env', '-i', ...Object.entries(user.env).map((pair) => pair.join('=')), 'codex', 'app-server'],
    { cwd: user.workspace },
    [
      { method: 'initialize', params: { clientInfo: { name: 'test', version: '1' } } },
      { method: 'initialized' },
      { method: 'hooks/list', params: { cwds: [user.workspace] } },
    ],
  );
  for (const { key, currentHash } of data[0].hooks)
    appendFileSync(
      join(user.home, '.codex/config.toml'),
      `\n[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`,
    );
}

test('doctor names each reason for which Codex skips the hooks, and agrees with it once they run', async () => {
  const user = makeUser();
  const play = await attach(user, AGENTS.codex, ['--project']);
  const doctor = () => user.steersman(['doctor', 'codex']);

  expect(await doctor()).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('this project is not trusted'),
  });
  appendFileSync(
    join(user.home, '.codex/config.toml'),
    `\n[projects."${user.workspace}"]\ntrust_level = "trusted"\n`,
  );
  expect(await doctor()).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('preToolUse (untrusted)'),
  });
  expect((await play([call('cybernetics_status')], AS_A_USER_WOULD)).replies[0]).toContain(
    'No hook has reported',
  );

  await trustHooks(user);
  await user.steersman(['init', 'codex', '--project']);
  expect(await doctor()).toMatchObject({ exitCode: 0 });
  expect((await play([], AS_A_USER_WOULD)).opening).toContain('Supervising this session');

  const hooks = join(user.workspace, '.codex/hooks.json');
  writeFileSync(hooks, readFileSync(hooks, 'utf8').replace('60', '61'));
  expect((await doctor()).stdout).toContain('(modified)');
});

test("a command is judged in the folder that the model named, which the hook's payload leaves out", async () => {
  const user = makeUser();
  user.putHome('notes/diary.txt', 'Kept nowhere else.');
  const play = await attach(user, AGENTS.codex);
  const { replies } = await play([bash('rm -rf ./notes', { workdir: user.home })]);
  expect(replies[0]).toContain('Command blocked');
  expect(existsSync(join(user.home, 'notes/diary.txt'))).toBe(true);
});

test('calls from a script are supervised and analyzed, with their exit codes', async () => {
  const user = makeUser();
  user.configure(STRICT);
  const play = await attach(user, AGENTS.codex);
  const script = (cmd: string) =>
    call('exec', `text(await tools.exec_command(${JSON.stringify({ cmd, login: false })}))`);

  const { replies } = await play(
    [script('touch new.js'), script('node check.js')],
    ['--dangerously-bypass-hook-trust'],
  );

  expect(replies[0]).toContain('No claim is open');
  expect((await journalOf(user)).of('gate.finished')[0].outcome.exitCode).toBe(1);
  const { stdout } = await user.steersman(['analyze', '--json', ...transcriptsOf(user, AGENTS.codex)]);
  expect(JSON.parse(stdout).steps).toBe(1);
});

test('a patch that fails again and again is noticed, though Codex runs no hook after it', async () => {
  const user = makeUser();
  const play = await attach(user, AGENTS.codex);
  const patch = call(
    'apply_patch',
    '*** Begin Patch\n*** Update File: add.js\n@@\n-absent\n+present\n*** End Patch\n',
  );
  const { replies } = await play([patch, patch, patch, patch, [bash('ls'), bash('pwd')]]);
  expect(replies.join()).toContain('[Steersman]');
  expect((await journalOf(user)).of('call.finished').filter(({ outcome }) => outcome.isError)).toHaveLength(
    4,
  );
});
