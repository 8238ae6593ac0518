import { STOP_REFUSED } from '../../../machines/notices.ts';
import { fields, listOf, type Payload, text, textOf } from '../../hooks/adapter.ts';
import { geminiCall, geminiResult } from '../../hooks/hosts/gemini.ts';
import type { Happening, Reader } from '../run.ts';

const ENDED = new Set<unknown>(['success', 'error', 'cancelled']);

/** A chat of Gemini CLI, from `~/.gemini/tmp/PROJECT/chats`. A message is written again each time it changes. */
export const geminiReader: Reader = {
  name: 'a Gemini CLI chat',
  recognises: (line) => 'sessionId' in fields(line) && 'projectHash' in fields(line),
  open() {
    const chat = new Chat();
    return Object.assign((line: unknown) => chat.read(fields(line)), { end: () => chat.endTurn() });
  },
};

class Chat {
  readonly #reported = new Set<string>();
  /** The model's latest message calls no tool, so far. */
  #hasAnswered = false;

  *read(record: Payload): Iterable<Happening> {
    if (geminiReader.recognises(record) && this.#isNew(`run ${record.sessionId}`))
      yield { type: 'run', id: String(record.sessionId), host: 'gemini' };
    for (const message of [record, ...listOf(record.messages)]) {
      if (message.type === 'user') yield* this.#readUser(message);
      if (message.type === 'gemini') yield* this.#readModel(message);
    }
  }

  *endTurn(): Iterable<Happening> {
    if (this.#hasAnswered) yield* [{ type: 'stop' }, { type: 'turnEnd' }] as const;
    this.#hasAnswered = false;
  }

  *#readUser({ id, content, displayContent }: Payload): Iterable<Happening> {
    const said = textOf(displayContent ?? text(content) ?? listOf(content).flatMap((part) => text(part.text) ?? []));
    const isPrompt = said !== '' && !said.startsWith('<session_context>') && !said.includes(STOP_REFUSED);
    if (!isPrompt || !this.#isNew(`prompt ${id}`)) return;
    yield* this.endTurn();
    yield { type: 'prompt', text: said };
  }

  *#readModel({ id, toolCalls }: Payload): Iterable<Happening> {
    const calls = listOf(toolCalls);
    this.#hasAnswered = calls.length === 0;
    if (calls.length > 0 && this.#isNew(`request ${id}`)) yield { type: 'request' };
    for (const call of calls) {
      if (!ENDED.has(call.status) || !this.#isNew(`call ${call.id}`)) continue;
      const request = geminiCall({ id: String(call.id), tool: String(call.name), args: call.args });
      const { output, error } = fields(fields(listOf(call.result)[0]?.functionResponse).response);
      yield { type: 'call', request, result: geminiResult(request, textOf(output ?? error ?? ''), call.status !== 'success') };
    }
  }

  #isNew(key: string): boolean {
    return !this.#reported.has(key) && Boolean(this.#reported.add(key));
  }
}
