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
    const chat: Chat = new Set();
    return function* (line) {
      const record = fields(line);
      if (geminiReader.recognises(record) && isNew(chat, `run ${record.sessionId}`))
        yield { type: 'run', id: String(record.sessionId), host: 'gemini' };
      for (const message of [record, ...listOf(record.messages)]) yield* readMessage(message, chat);
    };
  },
};

/** What has been reported already. */
type Chat = Set<string>;

const isNew = (chat: Chat, key: string) => !chat.has(key) && Boolean(chat.add(key));

function* readMessage({ id, type, content, displayContent, toolCalls }: Payload, chat: Chat): Iterable<Happening> {
  if (type === 'user') {
    const said = textOf(displayContent ?? text(content) ?? listOf(content).flatMap((part) => text(part.text) ?? []));
    const isPrompt = said !== '' && !said.startsWith('<session_context>') && !said.includes(STOP_REFUSED);
    if (isPrompt && isNew(chat, `prompt ${id}`)) yield { type: 'prompt', text: said };
  }
  if (type !== 'gemini') return;

  const calls = listOf(toolCalls);
  if (calls.length > 0 && isNew(chat, `request ${id}`)) yield { type: 'request' };
  for (const call of calls) {
    if (!ENDED.has(call.status) || !isNew(chat, `call ${call.id}`)) continue;
    const request = geminiCall({ id: String(call.id), tool: String(call.name), args: call.args });
    const { output, error } = fields(fields(listOf(call.result)[0]?.functionResponse).response);
    yield { type: 'call', request, result: geminiResult(request, textOf(output ?? error ?? ''), call.status !== 'success') };
  }
}
