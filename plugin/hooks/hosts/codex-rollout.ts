import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { fields, type Payload, parseFields, text } from '../adapter.ts';

/** How far back from the end to look: first where a line nearly always is, then past a long output. */
const [NEAR, FAR] = [128 * 1024, 8 * 1024 * 1024];
const NEWLINE = 10;

/** How a command ended. Codex tells its hooks no exit code, but may have written one to its transcript. */
export function finishedCommand(transcript: unknown, id: string) {
  for (const reach of [NEAR, FAR]) {
    for (const { type, item } of linesWith(JSON.stringify(id), transcript, reach))
      if (type === 'item_completed' && fields(item).id === id) return commandOf(fields(item));
  }
  return undefined;
}

/** Reads a transcript's `CommandExecution` item. */
export function commandOf({ exit_code, cwd, aggregated_output }: Payload) {
  const folder = text(cwd);
  return {
    exitCode: typeof exit_code === 'number' ? exit_code : undefined,
    cwd: folder?.startsWith('file:///') ? fileURLToPath(folder) : folder,
    output: text(aggregated_output),
  };
}

/**
 * What Codex leaves out when it announces a call: the folder that the model named, and a patch that failed just
 * before, for which no hook runs.
 */
export function aroundCall(transcript: unknown, id: string) {
  const lines = linesWith('"call_id"', transcript, NEAR);
  const older = (fits: (line: Payload) => boolean = () => true): Payload => {
    for (let line = lines.next(); !line.done; line = lines.next()) if (fits(line.value)) return line.value;
    return {};
  };
  const { workdir } = parseFields(text(older(({ call_id }) => call_id === id).arguments));
  const { call_id: patchId, output } = older();
  const error = text(output);
  const patch =
    error?.startsWith('apply_patch verification failed') &&
    text(older(({ call_id }) => call_id === patchId).input);
  return {
    workdir: text(workdir),
    failedPatch: patch && error ? { id: String(patchId), patch, error } : undefined,
  };
}

/** The payloads of the last lines that hold `mention`, the latest first. An unreadable transcript has none. */
function* linesWith(mention: string, transcript: unknown, reach: number): Generator<Payload> {
  const tail = readTail(text(transcript), reach);
  for (let at = tail.lastIndexOf(mention); at > 0; ) {
    const start = tail.lastIndexOf(NEWLINE, at) + 1;
    const end = tail.indexOf(NEWLINE, at);
    yield fields(parseFields(tail.toString('utf8', start, end < 0 ? undefined : end)).payload);
    at = start === 0 ? -1 : tail.lastIndexOf(mention, start - 1);
  }
}

function readTail(path: string | undefined, reach: number): Buffer {
  let file: number | undefined;
  try {
    file = openSync(path ?? '', constants.O_RDONLY | constants.O_NONBLOCK);
    const { size } = fstatSync(file);
    const tail = Buffer.allocUnsafe(Math.min(size, reach));
    return tail.subarray(0, readSync(file, tail, 0, tail.length, size - tail.length));
  } catch {
    return Buffer.alloc(0);
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
