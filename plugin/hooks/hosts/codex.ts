import { resolve } from 'node:path';
import type { CallRequest } from '../../../machines/calls/call.ts';
import {
  fields,
  type HookAdapter,
  type HookEvent,
  kindIn,
  ownCall,
  type Payload,
  prompted,
  reportedCall,
  SERVER_NAME,
  standardAnswer,
  started,
  stopping,
  text,
  textOf,
} from '../adapter.ts';
import { finishedCommand, workdirOf } from './codex-rollout.ts';

const TOOLS = {
  shell: 'Bash',
  edit: 'apply_patch',
  read: 'view_image web_search tool_search read_file list_dir grep_files list_mcp_resources list_mcp_resource_templates read_mcp_resource',
  question: 'request_user_input request_permissions',
  delegate: 'spawn_agent send_message send_input followup_task resume_agent interrupt_agent close_agent',
  bookkeeping: 'update_plan wait wait_agent list_agents get_goal create_goal update_goal',
};

export const codex: HookAdapter = {
  canAsk: false,
  events: {
    SessionStart: started,
    UserPromptSubmit: prompted,
    PreToolUse(payload) {
      const call = codexCall(reportedCall(payload), text(payload.cwd));
      const workdir = call.kind === 'shell' && workdirOf(payload.transcript_path, call.id);
      return { type: 'calling', call: workdir ? { ...call, cwd: resolve(call.cwd ?? '', workdir) } : call };
    },
    PostToolUse: called,
    Stop: stopping,
    SubagentStop: stopping,
  },
  // Any key beyond these, `continue` too, makes Codex discard the answer and run the command.
  answer: standardAnswer,
};

/** A call under the name that Codex gives its hooks. */
export function codexCall(call: CallRequest, cwd?: string): CallRequest {
  const kind = kindIn(TOOLS, call.tool.replace(/^collaboration/, ''));
  if (kind === 'shell') return { ...call, kind, cwd };
  if (kind !== 'edit') return ownCall(`mcp__${SERVER_NAME}__`, call) ?? { ...call, kind };
  const patch = text(fields(call.args).command) ?? '';
  const named = patch.matchAll(/^\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm);
  return { ...call, kind, paths: Array.from(named, ([, path = '']) => path.trim()) };
}

function called(payload: Payload): HookEvent {
  const call = codexCall(reportedCall(payload), text(payload.cwd));
  const output = textOf(payload.tool_response);
  const ran = call.kind === 'shell' ? finishedCommand(payload.transcript_path, call.id) : undefined;
  return {
    type: 'called',
    call: { ...call, cwd: ran?.cwd ?? call.cwd },
    // For a command that was polled, the payload has only the last part of the output.
    result: { output: ran?.output ?? output, exitCode: ran?.exitCode },
  };
}
