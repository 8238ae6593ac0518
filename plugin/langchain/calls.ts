import { ToolMessage } from 'langchain';
import type { Session } from '../../actors/session/session.ts';
import type { CallRequest } from '../../machines/calls/call.ts';
import type { CallResult } from '../../machines/calls/outcome.ts';
import { fields, kindIn, parseFields } from '../hooks/adapter.ts';

interface ToolCall {
  id?: string;
  name: string;
  args: Record<string, unknown>;
}

/** How to read tools whose names or results Steersman does not know. Each is laid over what it would assume. */
export interface Translation {
  /** What a call does: its `kind`, and its `command`, `cwd` or `paths`. */
  describeCall?(call: ToolCall): Partial<CallRequest> | undefined;
  /** How it ended, above all its `exitCode`. */
  describeResult?(message: ToolMessage, call: ToolCall): Partial<CallResult> | undefined;
}

/** The names of LangChain's own tools, besides those that every host shares. */
const TOOLS = {
  shell: 'shell execute terminal run_command',
  edit: 'write_file edit_file',
  read: 'read_file list_directory',
  delegate: 'task',
  bookkeeping: 'write_todos',
};

/** Judges a call, runs it unless it is refused, and reports its result. */
export async function superviseCall<Answer>(
  session: Session,
  call: ToolCall,
  run: () => Promise<Answer>,
  { describeCall, describeResult }: Translation,
): Promise<{ answer: Answer | ToolMessage; ending?: string }> {
  const { id = '', name, args } = call;
  const kind = kindIn(TOOLS, name);
  const request = { id, tool: name, args, ...(kind !== 'unknown' && { kind }), ...describeCall?.(call) };
  const { decision, reason, endsTurn } = await session.beforeCall(request);
  const failure = (content: string) => new ToolMessage({ content, name, tool_call_id: id, status: 'error' });
  if (decision !== 'allow') return { answer: failure(reason), ending: endsTurn ? reason : undefined };

  // LangChain shows the model a tool's error only while no middleware wraps the call, so that is done here.
  const answer = await run().catch((error) => {
    const pausesOrCancels = error?.is_bubble_up || error?.name === 'AbortError';
    if (pausesOrCancels) throw error;
    return failure(String(error));
  });
  const result = ToolMessage.isInstance(answer)
    ? { ...resultOf(answer), ...describeResult?.(answer, call) }
    : { output: '' };
  await session.afterCall(request, result);
  return { answer };
}

/** An exit code is known only if the tool gives `exitCode`, in its artifact or in the object that it returns. */
function resultOf({ text, status, artifact }: ToolMessage): CallResult {
  const { exitCode } = { ...parseFields(text), ...fields(artifact) };
  return {
    output: text,
    isError: status === 'error',
    exitCode: typeof exitCode === 'number' ? exitCode : undefined,
  };
}
