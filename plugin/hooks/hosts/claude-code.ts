import type { CallRequest } from '../../../machines/calls/call.ts';
import type { CallResult } from '../../../machines/calls/outcome.ts';
import {
  fields,
  type HookAdapter,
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

const TOOLS = {
  shell: 'Bash PowerShell Monitor',
  edit: 'Write Edit MultiEdit NotebookEdit',
  read: 'Read Glob Grep LS LSP WebFetch WebSearch Skill ToolSearch BashOutput TaskOutput TaskGet TaskList CronList ListMcpResourcesTool ReadMcpResourceTool',
  question: 'AskUserQuestion EnterPlanMode ExitPlanMode',
  delegate: 'Agent Task SendMessage',
  bookkeeping: 'TodoWrite TaskCreate TaskUpdate TaskStop KillShell CronCreate CronDelete StructuredOutput',
};

/** A command line that ends in a program whose exit code 1 Claude Code reports as a success. */
const ENDS_LENIENTLY =
  /(?:^|[|;&\n])[ \t]*(?:git )?(?:[ef]?grep|rg|find|diff|test|\[)\s(?:'[^']*'|"[^"]*"|[<>]&|[^|;&\n'"])*$/;

export const claudeCode: HookAdapter = {
  canAsk: true,
  events: {
    SessionStart: started,
    UserPromptSubmit: prompted,
    PreToolUse: (payload) => ({ type: 'calling', call: callOf(payload) }),
    PostToolUse(payload) {
      const call = callOf(payload);
      const plan = text(fields(payload.tool_response).plan ?? fields(call.args).plan) ?? '';
      const result = claudeSuccess(call, payload.tool_response);
      return { type: 'called', call, result, ...(call.tool === 'ExitPlanMode' && { approvedPlan: plan }) };
    },
    PostToolUseFailure(payload) {
      const call = callOf(payload);
      return {
        type: 'called',
        call,
        result: claudeFailure(call, textOf(payload.error), payload.is_interrupt === true),
      };
    },
    Stop: unlessWaiting,
    SubagentStop: stopping,
  },
  answer: (reply, event, payload) => ({
    ...standardAnswer(reply, event, payload),
    ...(reply.objection?.endsTurn && { continue: false, stopReason: reply.objection.reason }),
  }),
};

const callOf = (payload: Payload) => claudeCall(reportedCall(payload), text(payload.cwd));

/** An agent that pauses for its background tasks has not said that it is done. */
function unlessWaiting({ background_tasks: tasks }: Payload) {
  return Array.isArray(tasks) && tasks.length > 0 ? undefined : stopping();
}

export function claudeCall(call: CallRequest, cwd?: string): CallRequest {
  const kind = kindIn(TOOLS, call.tool);
  const notebook = text(fields(call.args).notebook_path);
  if (kind === 'shell') return { ...call, kind, cwd };
  return ownCall(`mcp__${SERVER_NAME}__`, call) ?? { ...call, kind, ...(notebook && { paths: [notebook] }) };
}

export function claudeSuccess({ kind, tool, args }: CallRequest, response: unknown): CallResult {
  if (kind !== 'shell') return { output: textOf(response) };
  const { stdout, stderr, interrupted, backgroundTaskId } = fields(response);
  const { command, run_in_background } = fields(args);
  const output = text(response) ?? [text(stdout), text(stderr)].filter(Boolean).join('\n');
  if (run_in_background || backgroundTaskId || tool === 'Monitor') return { output, background: true };
  if (interrupted) return { output, isError: true };
  const mayBeOne = ENDS_LENIENTLY.test(text(command)?.trim().slice(-2000) ?? '');
  return { output, exitCode: mayBeOne ? undefined : 0 };
}

export function claudeFailure({ kind }: CallRequest, error: string, interrupted = false): CallResult {
  const [line, code] = (kind === 'shell' && !interrupted && /^Exit code (\d+)\n?/.exec(error)) || [];
  if (!line) return { output: error, isError: true };
  const output = error.slice(line.length);
  return /^Command timed out after/m.test(output)
    ? { output, timedOut: true }
    : { output, exitCode: Number(code) };
}
