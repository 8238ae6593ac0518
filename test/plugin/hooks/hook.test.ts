import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { adapters } from '../../../plugin/hooks/adapters.ts';
import { claudeFailure, claudeSuccess } from '../../../plugin/hooks/hosts/claude-code.ts';
import { geminiResult } from '../../../plugin/hooks/hosts/gemini.ts';
import { editJournal, journalOf, STRICT } from '../../harness/place.ts';
import { CLAIM, FORCE_PUSH, hooked, MILESTONE } from './fixture.ts';

const SHELL = { id: '1', tool: 'Bash', kind: 'shell', args: { command: 'make' } } as const;
const CHECK = { command: 'node check.js' };
const PATCH = { command: '*** Begin Patch\n*** Update File: add.js\n*** Move to: sum.js\n*** Add File: a b.js\n+x\n*** End Patch' };

async function edit(agent, content = 'exports.add = (a, b) => a * b;') {
  const call = agent.call('Write', { file_path: join(agent.workspace, 'add.js'), content });
  const answer = await agent.send('PreToolUse', call);
  if (answer.hookSpecificOutput?.permissionDecision) return answer;
  agent.put('add.js', content);
  return agent.send('PostToolUse', { ...call, tool_response: { type: 'update' } });
}

describe('Claude Code, from its documented payloads', () => {
  test('no objection is no answer, and a risky command is put to the user', async () => {
    const { send, call } = hooked('claude-code');
    expect(await send('PreToolUse', call('Bash', { command: 'ls' }))).toEqual({});
    expect(await send('PreToolUse', call('Bash', FORCE_PUSH))).toEqual({
      hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'ask', permissionDecisionReason: expect.stringContaining('shared branch') },
    });
  });

  test('a claim waits for the gate, which the agent runs, and the stop waits with it', async () => {
    const agent = hooked('claude-code', STRICT);
    const { send, call, step } = agent;
    expect((await edit(agent)).hookSpecificOutput).toMatchObject({ permissionDecision: 'deny' });
    await step(CLAIM);
    await edit(agent);
    expect(await send('Stop')).toMatchObject({ decision: 'block', reason: expect.stringContaining('node check.js') });
    expect(await send('PreToolUse', call('Bash', CHECK))).toEqual({});
    const answer = await send('PostToolUseFailure', call('Bash', CHECK, { error: 'Exit code 1\n2 + 3 gave 6' }));
    expect(answer.hookSpecificOutput).toEqual({ hookEventName: 'PostToolUseFailure', additionalContext: expect.stringContaining('is falsified') });
  });

  test('a gate counts from a shell that has moved only if the command goes back to the root', async () => {
    const agent = hooked('claude-code', MILESTONE);
    const moved = { cwd: join(agent.workspace, 'src'), tool_response: { stdout: '' } };
    await agent.send('SessionStart');
    await agent.send('PostToolUse', agent.call('Bash', CHECK, moved));
    expect((await journalOf(agent)).of('gate.finished')).toHaveLength(0);
    await agent.send('PostToolUse', agent.call('Bash', { command: `cd ${agent.workspace} && node check.js` }, moved));
    expect((await journalOf(agent)).of('gate.finished')).toHaveLength(1);
  });

  test("a subagent has a session of its own, under its parent's loop", async () => {
    const agent = hooked('claude-code', STRICT);
    const write = () => agent.send('PreToolUse', agent.call('Write', { file_path: 'a.js' }, { agent_id: 'helper' }));
    expect(JSON.stringify(await write())).toContain('No claim is open');
    await agent.step(CLAIM);
    expect(await write()).toEqual({});
    expect(await journalOf(agent, 'helper')).toMatchObject({ parent: 'one' });
  });

  test('an agent that waits for background tasks is not held', async () => {
    const agent = hooked('claude-code', MILESTONE);
    await edit(agent);
    expect(await agent.send('Stop', { background_tasks: [{ id: 'build' }] })).toEqual({});
    expect(await agent.send('Stop', { background_tasks: [] })).toMatchObject({ decision: 'block' });
  });

  test.each([
    ['make', 0],
    ['grep -c x a | sort', 0],
    ['grep -q "a|b" file 2>&1', undefined],
    ['make && test -e out', undefined],
    ['git diff --quiet', undefined],
  ])('the success of `%s` means exit code %s', (command, exitCode) => {
    expect(claudeSuccess({ ...SHELL, args: { command } }, { stdout: '' }).exitCode).toBe(exitCode);
  });

  test('a failure with no exit line has no exit code', () => {
    expect(claudeFailure(SHELL, 'Could not start the shell')).toEqual({ output: 'Could not start the shell', isError: true });
  });
});

describe('Codex', () => {
  test('what would be asked is refused, with no key that Codex would discard the answer for', async () => {
    const { send, call } = hooked('codex');
    const answer = await send('PreToolUse', call('Bash', FORCE_PUSH));
    expect(Object.keys(answer)).toEqual(['hookSpecificOutput']);
    expect(answer.hookSpecificOutput).toMatchObject({ permissionDecision: 'deny', permissionDecisionReason: expect.stringContaining('nobody can be asked') });
  });

  test('a patch names its files', async () => {
    const agent = hooked('codex');
    await agent.send('PreToolUse', agent.call('apply_patch', PATCH));
    expect((await journalOf(agent)).of('call.judged')[0].call).toMatchObject({ kind: 'edit', paths: ['add.js', 'sum.js', 'a b.js'] });
  });

  test('the exit code is found in the transcript, also behind a long output and a cut-off line', async () => {
    const agent = hooked('codex');
    const transcript_path = join(agent.home, 'rollout.jsonl');
    const item = { type: 'CommandExecution', id: 'call-1', exit_code: 3, aggregated_output: 'x'.repeat(300_000) };
    writeFileSync(transcript_path, `${JSON.stringify({ payload: { type: 'item_completed', item } })}\n{"payload":{"call_id":"call-1"`);
    await agent.send('PostToolUse', agent.call('Bash', CHECK, { transcript_path, tool_response: 'x' }));
    expect((await journalOf(agent)).of('call.finished')[0].outcome.exitCode).toBe(3);
  });

  test('an unknown exit code settles no claim, and locks nobody in', async () => {
    const agent = hooked('codex', STRICT);
    const { send, call, step } = agent;
    await send('SessionStart');
    await step(CLAIM);
    await send('PostToolUse', call('apply_patch', PATCH));
    expect(await step({ action: 'verify' })).toContain('Run exactly `node check.js`');
    expect(await send('PreToolUse', call('Bash', { command: 'cat add.js' }))).toEqual({});
    expect(await send('PreToolUse', call('mcp__steersman__cybernetics_status', {}))).toEqual({});

    const answer = await send('PostToolUse', call('Bash', CHECK, { transcript_path: null, tool_response: 'ok' }));
    expect(answer.hookSpecificOutput.additionalContext).toMatch(/exit code is unknown.*stays open/s);
    expect(await send('PreToolUse', call('apply_patch', PATCH))).toEqual({});
    const stops = [await send('Stop'), await send('Stop'), await send('Stop')];
    expect(stops[0].decision).toBe('block');
    expect(stops.some(({ systemMessage }) => systemMessage?.includes('unverified'))).toBe(true);
  });

  test('one change after another never trips the valve', async () => {
    const agent = hooked('codex');
    await agent.send('UserPromptSubmit', { prompt: 'Go.' });
    for (let index = 0; index < 8; index++) {
      const call = agent.call('apply_patch', { command: `*** Add File: ${index}.js` });
      expect([await agent.send('PreToolUse', call), await agent.send('PostToolUse', call)]).toEqual([{}, {}]);
    }
  });
});

describe('Gemini CLI', () => {
  const shown = (text: string) => `<untrusted_context>\n${text}\n</untrusted_context>`;

  test.each([
    ['Output: hi\nProcess Group PGID: 7', { output: 'hi', exitCode: 0 }],
    ['Output: a\nExit Code: 0\nExit Code: 3\nProcess Group PGID: 7', { output: 'a\nExit Code: 0', exitCode: 3 }],
    ['Output: (empty)\nSignal: 15\nProcess Group PGID: 7', { output: '', exitCode: 143 }],
    ['Output: cut short', { output: 'cut short', exitCode: undefined }],
    ['Command moved to background (PID: 7).', { output: expect.any(String), background: true }],
  ])('reads %j', (text, result) => expect(geminiResult(SHELL, shown(text), false)).toEqual(result));

  test('what would be asked is refused, since asking hangs', async () => {
    const { send, call } = hooked('gemini');
    expect(await send('BeforeTool', call('run_shell_command', FORCE_PUSH))).toEqual({ decision: 'deny', reason: expect.stringContaining('shared branch') });
  });

  test("a notice after a tool's error replaces the result, and keeps its message", async () => {
    const { send, call } = hooked('gemini');
    const tool_response = { llmContent: 'No such file.', error: { message: 'Not found' } };
    expect(await send('AfterTool', call('read_file', { file_path: 'x' }, { tool_response }))).toEqual({
      decision: 'deny',
      reason: expect.stringMatching(/^No such file\.\n\[Steersman\]/),
    });
  });

  test("Steersman's own tool gets the session, whatever the model wrote there", async () => {
    const { send, call } = hooked('gemini', STRICT);
    const answer = await send('BeforeTool', call('mcp_steersman_falsification', { action: 'verify', steersmanSession: 'other' }));
    expect(answer.hookSpecificOutput.tool_input).toEqual({ action: 'verify', steersmanSession: 'one' });
  });
});

describe('settings', () => {
  test('are fixed when the session starts', async () => {
    const agent = hooked('codex');
    await agent.send('SessionStart');
    agent.configure({ mode: 'observe' });
    expect(JSON.stringify(await agent.send('PreToolUse', agent.call('Bash', FORCE_PUSH)))).toContain('deny');
    expect(await agent.send('PreToolUse', agent.call('Bash', FORCE_PUSH, { session_id: 'two' }))).toEqual({});
  });

  test.each([
    ['mode: observe', /is not trusted/],
    ['mode: adaptive\nmodes: 1', /\.steersman\.yaml:2: modes/],
  ])('a project with %j is named once, and the guard still answers', async (text, warning) => {
    const agent = hooked('codex');
    agent.put('.steersman.yaml', text);
    expect((await agent.send('SessionStart')).systemMessage).toMatch(warning);
    expect(await agent.send('PreToolUse', agent.call('Bash', FORCE_PUSH))).toEqual({ hookSpecificOutput: expect.objectContaining({ permissionDecision: 'deny' }) });
  });
});

describe('with a broken store', () => {
  function corrupt({ stateDir }) {
    mkdirSync(stateDir, { recursive: true });
    writeFileSync(join(stateDir, 'journal.db'), 'not a database'.repeat(100));
  }

  test('the fault is shown once, work goes on and the guard still answers', async () => {
    const agent = hooked('claude-code');
    corrupt(agent);
    expect((await agent.send('UserPromptSubmit', { prompt: 'Go.' })).systemMessage).toContain('The journal cannot be written');
    expect(await edit(agent)).toEqual({});
    expect(JSON.stringify(await agent.send('PreToolUse', agent.call('Bash', FORCE_PUSH)))).toContain('"ask"');
    expect(await agent.send('Stop')).toEqual({});
  });

  test('a loop that can no longer move holds neither changes nor the stop', async () => {
    const agent = hooked('claude-code', MILESTONE);
    await edit(agent);
    await agent.send('PostToolUse', agent.call('ExitPlanMode', { plan: 'Fix it.' }));
    expect(JSON.stringify(await edit(agent))).toContain('No claim is open');
    editJournal(agent, "CREATE TRIGGER full BEFORE INSERT ON entries BEGIN SELECT RAISE(ABORT, 'disk full'); END");
    expect(JSON.stringify(await edit(agent))).not.toContain('deny');
    expect(await agent.send('Stop')).not.toHaveProperty('decision');
  });

  test('strict mode refuses changes and says why, but lets the agent read and stop', async () => {
    const agent = hooked('claude-code', STRICT);
    corrupt(agent);
    expect((await edit(agent)).hookSpecificOutput.permissionDecisionReason).toContain('The journal cannot be written');
    expect(await agent.send('PreToolUse', agent.call('Read', { file_path: 'add.js' }))).toEqual({});
    expect(await agent.send('Stop')).toEqual({});
  });
});

test.each(Object.keys(adapters))('no payload makes the %s hook throw, report a fault or say "allow"', async (host) => {
  const { send } = hooked(host);
  const junk = fc.jsonValue({ maxDepth: 2 });
  const tool_name = fc.oneof(junk, fc.constantFrom('Bash', 'apply_patch', 'Write', 'run_shell_command', 'replace'));
  const payload = fc.record({ tool_name, tool_input: junk, tool_response: junk, prompt: junk, error: junk, tool_use_id: junk }, { requiredKeys: [] });
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...Object.keys(adapters[host].events), 'constructor'), payload, async (event, fields) => {
      expect(JSON.stringify(await send(event, fields))).not.toMatch(/"allow"|has a fault/);
    }),
    { seed: 7, numRuns: 40 },
  );
});
