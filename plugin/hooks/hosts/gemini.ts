import { resolve } from 'node:path';
import type { CallRequest } from '../../../machines/calls/call.ts';
import type { CallResult } from '../../../machines/calls/outcome.ts';
import { digest } from '../../../machines/text/digest.ts';
import {
  fields,
  type HookAdapter,
  type HookEvent,
  kindIn,
  ownCall,
  type Payload,
  prompted,
  type Reply,
  reportedCall,
  SERVER_NAME,
  SESSION_ARGUMENT,
  standardAnswer,
  started,
  stopping,
  text,
  textOf,
} from '../adapter.ts';

const TOOLS = {
  shell: 'run_shell_command',
  edit: 'write_file replace',
  read: 'read_file read_many_files list_directory glob grep_search search_file_content google_web_search web_fetch activate_skill get_internal_docs list_background_processes read_background_output list_mcp_resources read_mcp_resource',
  question: 'ask_user enter_plan_mode exit_plan_mode',
  delegate: 'invoke_agent',
  bookkeeping: 'write_todos save_memory complete_task update_topic',
};

export const gemini: HookAdapter = {
  canAsk: false,
  events: {
    SessionStart: started,
    BeforeAgent: prompted,
    BeforeTool: (payload) => ({ type: 'calling', call: callOf(payload) }),
    AfterTool(payload) {
      const call = callOf(payload);
      const { llmContent, error } = fields(payload.tool_response);
      const result = geminiResult(call, textOf(llmContent), Boolean(error));
      const approved = call.tool === 'exit_plan_mode' && result.output.startsWith('Plan approved');
      return { type: 'called', call, result, ...(approved && { approvedPlan: result.output }) };
    },
    AfterAgent: stopping,
  },
  answer,
};

function callOf(payload: Payload): CallRequest {
  const call = geminiCall(reportedCall(payload), text(payload.cwd));
  // Gemini CLI gives no id, so a call and its result are paired by what was asked.
  return { ...call, id: digest(`${call.tool} ${JSON.stringify(call.args)}`) };
}

export function geminiCall(call: CallRequest, cwd?: string): CallRequest {
  const kind = kindIn(TOOLS, call.tool);
  if (kind !== 'shell') return ownCall(`mcp_${SERVER_NAME}_`, call) ?? { ...call, kind };
  const folder = text(fields(call.args).dir_path);
  return { ...call, kind, cwd: cwd === undefined ? folder : resolve(cwd, folder ?? '') };
}

/** A command's status is on the last lines of what the model is shown. Success has no line of its own. */
export function geminiResult({ kind }: CallRequest, shown: string, isError: boolean): CallResult {
  const output = shown.replace(/^<untrusted_context>\n/, '').replace(/\n<\/untrusted_context>\s*$/, '');
  if (isError) return { output, isError };
  if (kind !== 'shell') return { output };
  if (/^Command (moved to|is running in) background/.test(output)) return { output, background: true };
  if (/^Command was automatically cancelled/.test(output)) return { output, timedOut: true };
  if (/^Command was cancelled/.test(output)) return { output, isError: true };
  if (!output.startsWith('Output: ')) return { output };

  const lines = output.slice('Output: '.length).split('\n');
  const take = (label: string) =>
    lines.length > 1 && lines.at(-1)?.startsWith(label) ? lines.pop()?.slice(label.length) : undefined;
  const group = take('Process Group PGID: ');
  take('Background PIDs: ');
  const signal = take('Signal: ');
  const code = take('Exit Code: ') ?? (signal ? 128 + (Number(signal) || 0) : group && 0);
  const printed = lines.join('\n');
  return {
    output: printed === '(empty)' ? '' : printed,
    exitCode: /^-?\d+$/.test(`${code}`) ? Number(code) : undefined,
  };
}

function answer({ objection, notice, warning }: Reply, event: HookEvent, payload: Payload): object {
  const shown = standardAnswer({ warning }, event, payload);
  // Only `decision` refuses a call here, and only `reason` reaches the model with a refusal or after a tool's error.
  if (objection) {
    const reason = [objection.reason, notice].filter(Boolean).join('\n');
    const ending = objection.endsTurn && { continue: false, stopReason: reason };
    return { ...shown, decision: event.type === 'stopping' ? 'block' : 'deny', reason, ...ending };
  }
  if (notice && event.type === 'called' && fields(payload.tool_response).error)
    return { ...shown, decision: 'deny', reason: `${event.result.output}\n${notice}` };
  if (event.type === 'calling' && event.call.kind === 'own') {
    const tool_input = { ...fields(event.call.args), [SESSION_ARGUMENT]: payload.session_id };
    return { ...shown, hookSpecificOutput: { hookEventName: payload.hook_event_name, tool_input } };
  }
  return standardAnswer({ notice, warning }, event, payload);
}
