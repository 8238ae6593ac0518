import { parseEntry } from '../../actors/journal/read.ts';
import type { SessionRecord, Store } from '../../actors/journal/store.ts';
import { describeCall } from '../../machines/calls/call.ts';
import { isInside } from '../../machines/shell/run/paths.ts';
import { fields, text } from '../hooks/adapter.ts';
import { type Caller, callerOf } from '../hooks/sessions.ts';

interface ToolRequest {
  name: string;
  args: object;
  /** The session that the arguments name. A hook writes it, but so could the model. */
  claimed: unknown;
  meta: object;
  cwd: string;
}

const RECENT_SESSIONS = 50;
const RECENT_ENTRIES = 50;

/**
 * Whose call this is. Codex says so with each call. Elsewhere the hook has just journalled the call, so it belongs
 * to the session that awaits its result. The id in Claude Code's environment goes stale, and so comes last.
 */
export async function findCaller(
  store: Store | undefined,
  request: ToolRequest,
): Promise<Caller | undefined> {
  const { cwd } = request;
  const { sessionId, threadId } = fields(request.meta);
  if (typeof sessionId === 'string' && sessionId)
    return { sessionId, agentId: threadId === sessionId ? undefined : text(threadId), cwd };

  const awaiting = store && (await sessionAwaiting(store, request).catch(() => undefined));
  if (awaiting) return callerOf(awaiting);
  const inherited = process.env.CLAUDE_CODE_SESSION_ID;
  return inherited ? { sessionId: inherited, cwd } : undefined;
}

async function sessionAwaiting(store: Store, { name, args, claimed, meta, cwd }: ToolRequest) {
  const callId = text(fields(meta)['claudecode/toolUseId']);
  const { digest } = describeCall({ id: '', tool: name, args, kind: 'own' });
  const named = typeof claimed === 'string' ? await store.session(claimed) : undefined;
  const candidates = named ? [named] : await store.sessions({ limit: RECENT_SESSIONS });
  for (const record of candidates) {
    const calls = await unfinishedCalls(store, record);
    const isNear = named !== undefined || isInside(cwd, record.workspace) || isInside(record.workspace, cwd);
    if (calls.some((call) => (callId ? call.id === callId : isNear && call.digest === digest))) return record;
  }
  return undefined;
}

/** The session's calls to Steersman's tools that have no result yet in this turn. */
async function unfinishedCalls(store: Store, { id, head }: SessionRecord) {
  const entries = await store.entries(id, Math.max(head.seq - RECENT_ENTRIES, 0), RECENT_ENTRIES);
  let calls: { id: string; digest: string }[] = [];
  for (const { event } of entries.map(parseEntry)) {
    if (event.type === 'call.judged' && event.call.kind === 'own') calls.push(event.call);
    else if (event.type === 'call.finished') {
      const index = calls.findIndex((call) => call.id === event.call.id);
      if (index >= 0) calls.splice(index, 1);
    } else if (event.type === 'turn.ended') calls = [];
  }
  return calls;
}
