import type { CallRequest } from '../../../machines/calls/call.ts';
import type { CallResult } from '../../../machines/calls/outcome.ts';
import { STOP_REFUSED } from '../../../machines/notices.ts';
import { fields, listOf, type Payload, text, textOf } from '../../hooks/adapter.ts';
import { claudeCall, claudeFailure, claudeSuccess } from '../../hooks/hosts/claude-code.ts';
import type { Happening, Reader } from '../run.ts';
import { Steps } from './steps.ts';

/** Lines with which a transcript can open, and which name no session. */
const PREAMBLES = new Set<unknown>(['summary', 'file-history-snapshot']);

/** A transcript of Claude Code, from `~/.claude/projects`. A subagent's own file is a run of its own. */
export const claudeCodeReader: Reader = {
  name: 'a Claude Code transcript',
  recognises(line) {
    const { type, sessionId } = fields(line);
    return PREAMBLES.has(type) || (typeof type === 'string' && typeof sessionId === 'string');
  },
  open() {
    const steps = new Steps();
    let isSubagents: boolean | undefined;
    return function* (line) {
      const entry = fields(line);
      if (entry.type !== 'user' && entry.type !== 'assistant') return;
      if (isSubagents === undefined) {
        isSubagents = entry.isSidechain === true;
        const id = (isSubagents && text(entry.agentId)) || text(entry.sessionId) || 'claude-code';
        yield { type: 'run', id, host: 'claude-code', workspace: text(entry.cwd) };
      }
      if (isSubagents === (entry.isSidechain === true)) yield* readEntry(entry, steps);
    };
  },
};

function* readEntry(entry: Payload, steps: Steps): Iterable<Happening> {
  const { content, stop_reason } = fields(entry.message);
  const blocks = typeof content === 'string' ? [{ type: 'text', text: content }] : listOf(content);
  for (const block of blocks as Payload[]) {
    if (block.type === 'tool_use') {
      const id = String(block.id);
      yield* steps.ask(id, claudeCall({ id, tool: String(block.name), args: block.input }, text(entry.cwd)));
    } else if (block.type === 'tool_result') {
      yield* steps.answer(String(block.tool_use_id), (request) => resultOf(request, block, entry.toolUseResult));
    }
  }

  const said = blocks.flatMap((block) => (block.type === 'text' && text(block.text)) || []).join('\n');
  if (said === '' || entry.isMeta || entry.isCompactSummary) return;
  if (entry.type === 'assistant') {
    if (stop_reason === 'end_turn') yield* steps.end(true);
  } else if (said.startsWith('[Request interrupted')) yield* steps.end(false);
  else if (!said.includes(STOP_REFUSED)) yield { type: 'prompt', text: said };
}

function resultOf(request: CallRequest, { content = '', is_error }: Payload, structured: unknown): CallResult {
  if (is_error) return claudeFailure(request, textOf(content));
  return claudeSuccess(request, request.kind === 'shell' && 'stdout' in fields(structured) ? structured : textOf(content));
}
