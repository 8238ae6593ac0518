import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

export interface Call {
  tool: string;
  args: unknown;
}

/** What the model was sent. `fresh` is the part that follows its own last message. */
export interface ModelRequest {
  conversation: string;
  tools: string[];
  toolBytes: number;
  fresh: { role: string; text: string }[];
  messages: { role: string; text: string }[];
}

/** One answer: a call, several at once, or closing words. A function gives one when its turn comes. */
export type Answer = Call | Call[] | string;
export type Step = Answer | ((request: ModelRequest) => Answer | Promise<Answer>);

export const call = (tool: string, args: unknown = {}): Call => ({ tool, args });
export const bash = (command: string, more = {}) =>
  call('bash', { command, description: 'Run a command', ...more });
export const read = (file_path: string) => call('read', { file_path });
export const write = (file_path: string, content: string) => call('write', { file_path, content });
export const edit = (file_path: string, old_string: string, new_string: string) =>
  call('edit', { file_path, old_string, new_string });
export const claim = (rootCause: string, predictedGateId = 'test', predictedOutcome = true) =>
  call('falsification', { action: 'claim', rootCause, predictedGateId, predictedOutcome });
export const verify = () => call('falsification', { action: 'verify' });
export const hypotheses = (...list: object[]) =>
  call('falsification', { action: 'hypotheses', hypotheses: list });
export const experiment = (experimentCommand: string) =>
  call('falsification', { action: 'experiment', experimentCommand });

/**
 * A Chat Completions server on loopback that plays a script, and says "Done." once that has run out. A conversation
 * whose first user message holds a key of `subagents` gets that script instead.
 */
export async function startModel(script: Step[], subagents: Record<string, Step[]> = {}) {
  const requests: ModelRequest[] = [];
  const remaining = new Map(
    Object.entries({ ...subagents, main: script }).map(([key, steps]) => [key, [...steps]]),
  );
  let calls = 0;

  async function answer(body): Promise<Answer> {
    if (!body.tools) return 'A title';
    const messages = body.messages.map(({ role, content }) => ({ role, text: textOf(content) }));
    const opening = messages.find(({ role }) => role === 'user').text;
    const request = {
      conversation: Object.keys(subagents).find((key) => opening.includes(key)) ?? 'main',
      tools: body.tools.map((tool) => tool.function.name),
      toolBytes: JSON.stringify(body.tools).length,
      fresh: messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1),
      messages,
    };
    requests.push(request);
    const step = remaining.get(request.conversation)?.shift() ?? 'Done.';
    return typeof step === 'function' ? step(request) : step;
  }

  const toToolCall = ({ tool, args }: Call, index: number) => ({
    index,
    id: `call_${process.pid}_${Date.now()}_${++calls}`,
    type: 'function',
    function: { name: tool, arguments: JSON.stringify(args) },
  });

  const server = createServer(async (request, response) => {
    const reply = await answer(await json(request));
    const isText = typeof reply === 'string';
    const delta = isText ? { content: reply } : { tool_calls: [reply].flat().map(toToolCall) };
    const usage = { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 };
    const chunks = [
      { choices: [{ index: 0, delta: { role: 'assistant', ...delta } }] },
      { choices: [{ index: 0, delta: {}, finish_reason: isText ? 'stop' : 'tool_calls' }], usage },
    ];
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(`${chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join('')}data: [DONE]\n\n`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as { port: number }).port}/v1`,
    requests,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

const textOf = (content) =>
  Array.isArray(content) ? content.map((part) => part.text ?? '').join('\n') : (content ?? '');
