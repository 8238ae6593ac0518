import * as z from 'zod/mini';
import type { CallRequest } from '../../../machines/calls/call.ts';
import type { CallResult } from '../../../machines/calls/outcome.ts';
import { parseInput } from '../../../machines/settings/parse.ts';
import { textOf } from '../../dsh/results.ts';
import type { Happening, Reader } from '../run.ts';

const content = z.array(z.object({ type: z.string(), text: z.optional(z.string()) }));
const result = { content, isError: z.optional(z.boolean()) };

const header = z.object({ type: z.literal('session'), id: z.string(), cwd: z.optional(z.string()) });
const entry = z.object({ type: z.string(), data: z.optional(z.unknown()) });
const userMessage = z.object({ content, source: z.object({ kind: z.string() }) });
const toolCall = z.object({ callId: z.string(), name: z.string(), arguments: z.string() });
const toolResult = z.object({
  message: z.object({ content: z.array(z.object({ toolCallId: z.string(), ...result })) }),
});
const subCall = z.object({ subCallId: z.string(), name: z.string(), arguments: z.unknown(), ...result });
const turnEnd = z.object({ reason: z.object({ kind: z.string() }) });

/** A session log of DeepSeek Harness: a header, then one event a line. The model's own words are never looked at. */
export const dshLogReader: Reader = {
  name: 'a dsh session log',
  recognises: (line) => header.safeParse(line).success,
  open() {
    const awaited = new Map<string, CallRequest>();
    return (line) => readEntry(line, awaited);
  },
};

function* readEntry(line: unknown, awaited: Map<string, CallRequest>): Iterable<Happening> {
  const { type, data } = parseInput(entry, line, 'event');
  const parse = <Schema extends z.ZodMiniType>(schema: Schema) => parseInput(schema, data, `${type} event`);
  switch (type) {
    case 'session': {
      const { id, cwd } = parseInput(header, line, 'header');
      return yield { type: 'run', id, host: 'dsh', workspace: cwd };
    }
    case 'user/message': {
      const message = parse(userMessage);
      if (message.source.kind === 'user') yield { type: 'prompt', text: textOf(message.content) };
      return;
    }
    case 'step/start':
      return yield { type: 'request' };
    case 'tool/call': {
      const call = parse(toolCall);
      awaited.set(call.callId, { id: call.callId, tool: call.name, args: parseArguments(call.arguments) });
      return;
    }
    case 'tool/result':
      for (const block of parse(toolResult).message.content) {
        const request = awaited.get(block.toolCallId);
        awaited.delete(block.toolCallId);
        if (request) yield { type: 'call', request, result: toResult(request.tool, block) };
      }
      return;
    case 'tool/code-dispatch': {
      const call = parse(subCall);
      const request = { id: call.subCallId, tool: call.name, args: call.arguments };
      return yield { type: 'call', request, result: toResult(call.name, call) };
    }
    case 'turn/end':
      awaited.clear();
      if (parse(turnEnd).reason.kind === 'completed') yield { type: 'stop' };
      return yield { type: 'turnEnd' };
  }
}

/** The log has the arguments as the model wrote them, which need not be JSON. */
function parseArguments(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return { text };
  }
}

/** The log keeps only a result's text, which ends in a marker unless the command exited with 0. */
function toResult(
  tool: string,
  { content, isError }: Pick<z.output<typeof subCall>, 'content' | 'isError'>,
): CallResult {
  const output = textOf(content);
  if (isError || tool !== 'bash') return { output, isError };
  if (output.startsWith('started background job')) return { output, background: true };
  const tail = output.slice(-200);
  if (/^\[timed out after \d+ms\]$/m.test(tail)) return { output, timedOut: true };
  const [marker = '', code = marker ? 128 : 0] =
    /\n?\[(?:exit code: (\d+)|killed by signal: \w+)\]\s*$/.exec(tail) ?? [];
  const printed = output.slice(0, output.length - marker.length);
  return { output: printed === '(no output)' ? '' : printed, exitCode: Number(code) };
}
