import { execa } from 'execa';
import { fields, type Payload, parseFields } from '../hooks/adapter.ts';

export const PATIENCE_MS = 30_000;

/** Starts a JSON-RPC server on stdio, sends it messages in turn, and gives the last result. One with no `params` is a notification. */
export async function converse(
  [program = '', ...args]: string[],
  options: { cwd: string; env?: Record<string, string | undefined> },
  messages: { method: string; params?: object }[],
): Promise<Payload> {
  const server = execa(program, args, { ...options, reject: false, timeout: PATIENCE_MS });
  const waiting = messages.map((message, id) => ({
    jsonrpc: '2.0',
    ...message,
    ...(message.params && { id }),
  }));
  function sendRequest(): number | undefined {
    const message = waiting.shift();
    if (message) server.stdin.write(`${JSON.stringify(message)}\n`);
    return message && (message.id ?? sendRequest());
  }

  let awaited = sendRequest();
  let last: Payload | undefined;
  for await (const line of server) {
    const reply = parseFields(line);
    if (last || reply.id !== awaited || reply.method) continue;
    awaited = reply.error ? undefined : sendRequest();
    if (awaited !== undefined) continue;
    last = reply;
    server.stdin.end();
  }
  const { code, stderr } = await server;
  if (last && !last.error) return fields(last.result);
  throw new Error(
    code === 'ENOENT'
      ? `${program} is not on the PATH`
      : String(fields(last?.error).message ?? (stderr.slice(-300) || 'it gave no answer')),
  );
}
