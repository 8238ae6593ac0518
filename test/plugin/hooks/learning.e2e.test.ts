import { expect, test } from 'vitest';
import { simulatedWorld } from '../../actors/learning/world.ts';
import { makeUser } from '../../hosts/user.ts';

test('an approved gate holds the stop in a hook host, and its run there is counted', async () => {
  const user = makeUser();
  const world = simulatedWorld(user.stateDir, { project: user.workspace });
  await world.repeat(5, (agent) => agent.run('node check.js'));
  await world.steersman.close();
  const json = async (...args) => JSON.parse((await user.steersman([...args, '--json'])).stdout);
  const [{ id }] = await json('proposals');
  await json('proposals', 'approve', id);

  async function hook(hook_event_name, more = {}) {
    const input = JSON.stringify({ session_id: 'one', cwd: user.workspace, hook_event_name, ...more });
    return (await user.steersman(['hook', 'gemini'], { input })).stdout;
  }
  const write = { tool_name: 'write_file', tool_input: { file_path: 'add.js', content: '' } };
  await hook('BeforeTool', write);
  user.put('add.js', 'exports.add = (a, b) => a * b;\n');
  await hook('AfterTool', { ...write, tool_response: { llmContent: 'Written.' } });
  expect(await hook('AfterAgent')).toContain('has not run since the last edit. Run `node check.js`');

  const check = { tool_name: 'run_shell_command', tool_input: { command: 'node check.js' } };
  await hook('BeforeTool', check);
  await hook('AfterTool', { ...check, tool_response: { llmContent: 'Output: 2 + 3 gave 6\nExit Code: 1' } });
  const { gates } = (await json('insights')).overall;
  expect(gates).toMatchObject([{ runs: 1, failureRate: { hits: 1 }, totalMs: expect.any(Number) }]);
});
