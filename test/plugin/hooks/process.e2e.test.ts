import { readdirSync, readFileSync, truncateSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { journalOf } from '../../harness/place.ts';
import { BIN, makeUser } from '../../hosts/user.ts';
import { FORCE_PUSH } from './fixture.ts';

function hookOf(user, flags: string[] = []) {
  return (tool_input: object, more = {}) =>
    user.steersman(['hook', 'codex', ...flags], {
      input: JSON.stringify({ session_id: 'one', cwd: user.workspace, hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input, ...more }),
    });
}

test('parallel hooks on a new store share one session, and lose no event', async () => {
  const user = makeUser();
  const hook = hookOf(user);
  const ids = Array.from({ length: 16 }, (_, index) => `call-${index}`);

  const runs = await Promise.all(
    ids.map(async (tool_use_id, index) => {
      const input = { command: index % 2 ? `cat ${index}` : `touch ${index}` };
      return [await hook(input, { tool_use_id }), await hook(input, { tool_use_id, hook_event_name: 'PostToolUse', tool_response: tool_use_id })];
    }),
  );

  const printed = runs.flat().map(({ stdout, stderr }) => stdout + stderr).join('\n');
  expect(printed).not.toMatch(/fault|steersman:|cannot/);
  expect(printed.match(/Supervising this session/g)).toHaveLength(1);
  const journal = await journalOf(user);
  expect(journal.of('session.started')).toHaveLength(1);
  for (const type of ['call.judged', 'call.finished']) expect(journal.of(type).map(({ call }) => call.id).sort()).toEqual(ids.toSorted());
});

test.each(['', 'junk', '{"decision":"deny"', '[]', 'null', '{"hook_event_name":7}'])('%j on stdin objects to nothing', async (input) => {
  const { exitCode, stdout, stderr } = await makeUser().steersman(['hook', 'gemini'], { input });
  expect({ exitCode, stdout }).toEqual({ exitCode: 0, stdout: '' });
  expect(stderr).not.toContain('{');
});

test('the guard answers with no session id, a cut-off code cache or a state folder that cannot be made', async () => {
  const user = makeUser();
  expect((await hookOf(user)(FORCE_PUSH, { session_id: undefined })).stdout).toContain('"deny"');
  const caches = join(user.stateDir, 'code-cache');
  for (const name of readdirSync(caches)) truncateSync(join(caches, name), 5000);
  expect((await hookOf(user)(FORCE_PUSH)).stdout).toContain('"deny"');
  expect((await hookOf(user, ['--state-dir', join(user.workspace, 'add.js/state')])(FORCE_PUSH)).stdout).toContain('"deny"');
});

test('the hook and the command line find the state where a settings file puts it', async () => {
  const user = makeUser();
  user.configure({ stateDir: '~/elsewhere' });
  await hookOf(user)({ command: 'ls' });
  expect((await journalOf({ stateDir: join(user.home, 'elsewhere') })).id).toBe('one');
  expect((await user.steersman(['status', 'last'])).stdout).toContain('Session one');
});

test("a project's hook yields to the user's, so that no call counts twice", async () => {
  const user = makeUser();
  const projectHook = hookOf(user, ['--unless-user-hook']);
  expect((await projectHook(FORCE_PUSH)).stdout).toContain('"deny"');
  await user.steersman(['init', 'codex']);
  expect((await projectHook(FORCE_PUSH)).stdout).toBe('');
});

test("the hook's bundle holds no MCP SDK, execa, inspector, YAML parser or zod", () => {
  const bundle = readFileSync(join(dirname(BIN), 'hook/hook.cjs'), 'utf8');
  expect(bundle.match(/jsonrpc|ExecaError|statelyai|YAMLError|ZodMiniType|\P{ASCII}/gu)).toBeNull();
});
