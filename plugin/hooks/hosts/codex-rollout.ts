import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { fields, type Payload, parseFields, text } from '../adapter.ts';

/** How far back from the end to look: first where the line nearly always is, then past a long output. */
const REACHES = [64 * 1024, 8 * 1024 * 1024];
const NEWLINE = 10;

/** How a command ended. Codex tells its hooks no exit code, but may have written one to its transcript. */
export function finishedCommand(transcript: unknown, id: string) {
  const line = findLine(
    transcript,
    id,
    REACHES,
    ({ type, item }) => type === 'item_completed' && fields(item).id === id,
  );
  return line && commandOf(fields(line.item));
}

/** Reads a transcript's `CommandExecution` item. */
export function commandOf({ exit_code, cwd, aggregated_output }: Payload) {
  const folder = text(cwd);
  return {
    exitCode: typeof exit_code === 'number' ? exit_code : undefined,
    cwd: folder?.startsWith('file:') ? fileURLToPath(folder) : folder,
    output: text(aggregated_output),
  };
}

/** The folder that the model named for a command, which the hook's payload leaves out. */
export function workdirOf(transcript: unknown, id: string): string | undefined {
  const line = findLine(
    transcript,
    id,
    REACHES.slice(0, 1),
    ({ type, call_id }) => type === 'function_call' && call_id === id,
  );
  return text(parseFields(text(line?.arguments)).workdir);
}

/** The payload of the last line that mentions `id` and fits. An unreadable transcript has none. */
function findLine(transcript: unknown, id: string, reaches: number[], fits: (line: Payload) => boolean) {
  if (typeof transcript !== 'string' || !id) return undefined;
  const mention = JSON.stringify(id);
  for (const reach of reaches) {
    const tail = readTail(transcript, reach);
    for (let at = tail.lastIndexOf(mention); at > 0; ) {
      const start = tail.lastIndexOf(NEWLINE, at) + 1;
      const end = tail.indexOf(NEWLINE, at);
      const line = fields(parseFields(tail.toString('utf8', start, end < 0 ? undefined : end)).payload);
      if (fits(line)) return line;
      at = start === 0 ? -1 : tail.lastIndexOf(mention, start - 1);
    }
    if (tail.length < reach) break;
  }
  return undefined;
}

function readTail(path: string, reach: number): Buffer {
  let file: number | undefined;
  try {
    file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const { size } = fstatSync(file);
    const tail = Buffer.allocUnsafe(Math.min(size, reach));
    return tail.subarray(0, readSync(file, tail, 0, tail.length, size - tail.length));
  } catch {
    return Buffer.alloc(0);
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
