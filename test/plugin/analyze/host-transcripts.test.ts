import { join } from 'node:path';
import { expect, test } from 'vitest';
import { analyze } from '../../../plugin/analyze/analyze.ts';
import { readTranscript } from '../../../plugin/analyze/transcript.ts';
import { makePlace } from '../../harness/place.ts';

const TRIES = ['1', '2', '3', '4'];
const codexLine = (payload: object) => ({ type: 'response_item', payload });
const claudeLine = (type: string, content: unknown, more = {}) => ({ type, sessionId: 'run', cwd: '/project', message: { content }, ...more });

/** One prompt, then an edit that fails four times. */
const TRANSCRIPTS = {
  Codex: [
    { type: 'session_meta', payload: { id: 'run', cwd: '/project' } },
    codexLine({ type: 'item_completed', item: { type: 'UserMessage', content: [{ text: 'Fix it.' }] } }),
    ...TRIES.flatMap((call_id) => [
      codexLine({ type: 'reasoning', summary: 'Never read.' }),
      codexLine({ type: 'custom_tool_call', call_id, name: 'apply_patch', input: '*** Update File: a.js' }),
      codexLine({ type: 'custom_tool_call_output', call_id, output: 'apply_patch verification failed' }),
    ]),
    codexLine({ type: 'task_complete' }),
  ],
  'Gemini CLI': [
    { sessionId: 'run', projectHash: 'abc' },
    { id: 'u', type: 'user', content: [{ text: 'Fix it.' }] },
    ...TRIES.flatMap((id) => {
      const call = { id, name: 'replace', args: { file_path: 'a.js' } };
      const failed = { ...call, status: 'error', result: [{ functionResponse: { response: { error: 'No match.' } } }] };
      return [undefined, [{ ...call, status: 'scheduled' }], [failed], [failed]].map((toolCalls) => ({ id, type: 'gemini', thoughts: ['Never read.'], toolCalls }));
    }),
    { $set: { lastUpdated: 'now' } },
    { id: 'end', type: 'gemini', content: 'Done.' },
  ],
  'Claude Code': [
    { type: 'file-history-snapshot' },
    claudeLine('user', 'Fix it.'),
    claudeLine('user', 'A subagent is told this.', { isSidechain: true }),
    ...TRIES.flatMap((id) => [
      claudeLine('assistant', [{ type: 'thinking', thinking: 'Never read.' }, { type: 'tool_use', id, name: 'Edit', input: { file_path: '/project/a.js' } }]),
      claudeLine('user', [{ type: 'tool_result', tool_use_id: id, is_error: true, content: 'No match.' }]),
    ]),
    claudeLine('assistant', [], { message: { content: [{ type: 'text', text: 'Done.' }], stop_reason: 'end_turn' } }),
  ],
};

test.each(Object.entries(TRANSCRIPTS))('a retry loop in a transcript of %s is a stall', async (_, lines) => {
  const { workspace } = makePlace({ 'run.jsonl': lines.map((line) => JSON.stringify(line)).join('\r\n') });
  const happenings = [];
  for await (const batch of readTranscript(join(workspace, 'run.jsonl'), { onProblem: expect.unreachable })) happenings.push(...batch);

  expect(happenings.map(({ type }) => type)).toEqual(['run', 'prompt', ...TRIES.flatMap(() => ['request', 'call']), 'stop', 'turnEnd']);
  expect(happenings[3]).toMatchObject({ request: { kind: 'edit' }, result: { isError: true } });
  expect(JSON.stringify(happenings)).not.toContain('Never read.');
  const { value } = await analyze([happenings]).next();
  expect(value).toMatchObject({ id: 'run', steps: 4, findings: expect.arrayContaining([expect.objectContaining({ kind: 'stall' })]) });
});
