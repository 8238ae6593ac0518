import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { journalOf, STRICT } from '../../harness/place.ts';
import { BIN } from '../../hosts/user.ts';
import { CLAIM, hooked } from '../hooks/fixture.ts';

async function connect({ env, workspace }, more = {}) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [BIN, 'mcp'], cwd: workspace, env: { ...env, ...more } }));
  onTestFinished(() => client.close());
  async function call(name: string, args = {}, _meta?) {
    const { content, isError } = await client.callTool({ name, arguments: args, _meta });
    return { text: content.map(({ text }) => text).join('\n'), isError };
  }
  return { client, call };
}

test('with no hooks it serves every tool in a session of its own, and says what is missing', async () => {
  const { client, call } = await connect(hooked('codex'));
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(expect.arrayContaining(['falsification', 'cybernetics_status', 'cybersyn_start']));
  expect((await call('cybernetics_status')).text).toMatch(/Session mcp-.*No hook has reported/s);
  expect(await call('falsification', { action: 'guess' })).toMatchObject({ isError: true, text: expect.stringContaining('action') });
});

test("Codex's ids name the session and the subagent", async () => {
  const agent = hooked('codex');
  await agent.send('SessionStart');
  const { call } = await connect(agent);
  expect((await call('cybernetics_status', {}, { sessionId: 'one', threadId: 'one' })).text).toMatch(/^Session one:/);
  expect((await call('cybernetics_status', {}, { sessionId: 'one', threadId: 'sub' })).text).toMatch(/^Session sub@one:/);
});

test("the hook's record of the call wins over a stale id in Claude Code's environment", async () => {
  const agent = hooked('claude-code', STRICT);
  await agent.send('SessionStart', { session_id: 'cleared' });
  const { call } = await connect(agent, { CLAUDE_CODE_SESSION_ID: 'cleared' });
  await agent.send('PreToolUse', agent.call('mcp__steersman__falsification', CLAIM));
  await agent.send('PreToolUse', agent.call('mcp__steersman__falsification', { action: 'verify' }, { session_id: 'neighbour' }));
  await call('falsification', CLAIM);
  expect((await journalOf(agent, 'one')).of('claim.proposed')).toHaveLength(1);
  expect((await call('cybernetics_status')).text).toMatch(/^Session cleared:/);
});

test('of two Gemini sessions that make the same call, each gets its own, and a made-up id gets neither', async () => {
  const agent = hooked('gemini');
  const { call } = await connect(agent);
  const announce = async (session_id) => (await agent.send('BeforeTool', agent.call('mcp_steersman_cybernetics_status', {}, { session_id }))).hookSpecificOutput.tool_input;
  const [first, second] = [await announce('one'), await announce('two')];
  expect((await call('cybernetics_status', first)).text).toMatch(/^Session one:/);
  expect((await call('cybernetics_status', second)).text).toMatch(/^Session two:/);
  await call('cybernetics_snap', { mode: 'deep', steersmanSession: 'one' });
  expect((await journalOf(agent, 'one')).of('gear.chosen')).toHaveLength(0);
});

test("it runs no gate: a verify is pending until the hooks report the agent's own run", async () => {
  const command = 'touch ran';
  const agent = hooked('claude-code', { mode: 'strict', gateRegistry: [{ id: 'test', command }] });
  await agent.send('SessionStart');
  const { call } = await connect(agent, { CLAUDE_CODE_SESSION_ID: 'one' });
  await call('falsification', CLAIM);
  expect((await call('falsification', { action: 'verify' })).text).toContain('Run exactly `touch ran`');
  expect(existsSync(join(agent.workspace, 'ran'))).toBe(false);
  await agent.send('PostToolUse', agent.call('Bash', { command }, { tool_response: { stdout: '' } }));
  expect((await call('cybernetics_status')).text).toContain('is corroborated');
});
