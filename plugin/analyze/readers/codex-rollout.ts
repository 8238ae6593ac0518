import type { CallRequest } from '../../../machines/calls/call.ts';
import type { CallResult } from '../../../machines/calls/outcome.ts';
import { fields, listOf, type Payload, parseFields, text, textOf } from '../../hooks/adapter.ts';
import { codexCall } from '../../hooks/hosts/codex.ts';
import { commandOf } from '../../hooks/hosts/codex-rollout.ts';
import type { Happening, Reader } from '../run.ts';
import { Steps } from './steps.ts';

/** Tools that only carry other calls, which have lines of their own. */
const CARRIERS = new Set(['exec', 'wait', 'write_stdin']);
const SHELLS = new Set(['exec_command', 'shell_command', 'shell']);

/** A rollout of Codex, from `~/.codex/sessions`. Calls get the names that its hooks give them. */
export const codexReader: Reader = {
  name: 'a Codex rollout',
  recognises: (line) => fields(line).type === 'session_meta',
  open() {
    const steps = new Steps();
    return (line) => readLine(fields(line), steps);
  },
};

function* readLine({ type, payload }: Payload, steps: Steps): Iterable<Happening> {
  const body = fields(payload);
  const id = text(body.call_id) ?? '';
  switch (type === 'session_meta' ? type : body.type) {
    case 'session_meta':
      return yield { type: 'run', id: text(body.id) ?? 'codex', host: 'codex', workspace: text(body.cwd) };
    case 'user_message':
      return yield { type: 'prompt', text: textOf(body.message) };
    case 'function_call':
    case 'custom_tool_call':
      return yield* steps.ask(id, CARRIERS.has(String(body.name)) ? undefined : requestOf(id, body));
    case 'item_completed':
      return yield* readItem(fields(body.item), steps);
    case 'function_call_output':
    case 'custom_tool_call_output': {
      const output = textOf(body.output);
      // A command that is still running ends in an item of its own.
      if (/^Process running with session ID/m.test(output.slice(0, 200))) return yield* steps.answer(id);
      return yield* steps.answer(id, (request) => resultOf(request, output));
    }
    case 'task_complete':
      return yield* steps.end(true);
    case 'turn_aborted':
      return yield* steps.end(false);
  }
}

function requestOf(id: string, { name, namespace, arguments: json, input }: Payload): CallRequest {
  const args = typeof input === 'string' ? { command: input } : parseFields(text(json));
  if (SHELLS.has(String(name))) return shellCall(id, args.cmd ?? args.command, text(args.workdir));
  const prefix = text(namespace)?.startsWith('mcp__') ? `${namespace}__` : '';
  return codexCall({ id, tool: `${prefix}${name}`, args });
}

/** A command is a line, or a shell's arguments with the line last. */
function shellCall(id: string, given: unknown, cwd?: string): CallRequest {
  const command = Array.isArray(given) ? (/^-l?c$/.test(given[1]) ? given[2] : given.join(' ')) : given;
  return codexCall({ id, tool: 'Bash', args: { command } }, cwd);
}

/** An item tells more than the text for the model does, and is the only trace of a call made from a script. */
function* readItem(item: Payload, steps: Steps): Iterable<Happening> {
  const id = text(item.id) ?? '';
  const isError = item.status !== 'completed';
  switch (item.type) {
    case 'UserMessage':
      return yield { type: 'prompt', text: listOf(item.content).map((part) => text(part.text) ?? '').join('\n') };
    case 'CommandExecution': {
      const { cwd, output = '', exitCode } = commandOf(item);
      return yield* steps.report(shellCall(id, item.command, cwd), { output, exitCode, isError: item.status === 'declined' });
    }
    case 'FileChange': {
      const request = { id, tool: 'apply_patch', args: item.changes, kind: 'edit', paths: Object.keys(fields(item.changes)) } satisfies CallRequest;
      return yield* steps.report(request, { output: textOf([item.stdout ?? '', item.stderr ?? '']), isError });
    }
    case 'McpToolCall':
      return yield* steps.report(codexCall({ id, tool: `mcp__${item.server}__${item.tool}`, args: item.arguments }), {
        output: textOf(item.result ?? item.error),
        isError,
      });
  }
}

/** The result of a call that has no item: one that failed before it ran, or one from an older release. */
function resultOf({ kind }: CallRequest, shown: string): CallResult {
  const { output: wrapped, metadata } = parseFields(shown);
  const [head = '', ...body] = shown.split(/^Output:\n/m);
  const code = fields(metadata).exit_code ?? /^(?:Process exited with code|Exit code:) (\d+)$/m.exec(head)?.[1];
  const output = text(wrapped) ?? (body.length > 0 ? body.join('Output:\n') : shown);
  if (kind === 'shell') return code === undefined ? { output, isError: true } : { output, exitCode: Number(code) };
  return { output, isError: kind === 'edit' && !output.startsWith('Success') };
}
