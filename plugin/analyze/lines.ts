import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { Decompress } from 'fzstd';

/** The longest line that is read, in characters. One line holds a whole recorded run. */
export const MAX_LINE_CHARS = 128 * 1024 * 1024;

export interface Line {
  /** Counted from 1. */
  number: number;
  /** Absent for a line that is too long. */
  text?: string;
}

/**
 * Streams the lines of a file, or of standard input for `-`. Gzip, Zstandard and UTF-16 are told by their first
 * bytes. `onProgress` gets the share of the file that has been read.
 */
export async function* readLines(path: string, onProgress?: (share: number) => void): AsyncGenerator<Line> {
  const { size } = path === '-' ? { size: 0 } : await stat(path);
  let read = 0;
  async function* counted(): AsyncGenerator<Buffer> {
    for await (const chunk of path === '-' ? process.stdin : createReadStream(path)) {
      read += chunk.length;
      if (size > 0) onProgress?.(read / size);
      yield chunk;
    }
  }

  let number = 0;
  let pending: string | undefined = '';
  const extended = (piece: string) =>
    pending === undefined || pending.length + piece.length > MAX_LINE_CHARS ? undefined : pending + piece;
  for await (const text of decoded(await decompressed(counted()))) {
    const pieces = text.split('\n');
    const unfinished = pieces.pop() ?? '';
    for (const piece of pieces) {
      yield { number: ++number, text: extended(piece) };
      pending = '';
    }
    pending = extended(unfinished);
  }
  if (pending !== '') yield { number: number + 1, text: pending };
}

async function decompressed(chunks: AsyncGenerator<Buffer>): Promise<AsyncIterable<Uint8Array>> {
  const first = await chunks.next();
  if (first.done) return chunks;
  const whole = (async function* () {
    yield first.value;
    yield* chunks;
  })();
  const magic = first.value.toString('hex', 0, 4);
  if (magic.startsWith('1f8b'))
    return pipeline(Readable.from(whole), createGunzip({ chunkSize: 256 * 1024 }), () => {});
  return magic === '28b52ffd' ? unzstd(whole) : whole;
}

async function* unzstd(chunks: AsyncIterable<Buffer>): AsyncGenerator<Uint8Array> {
  const ready: Uint8Array[] = [];
  const stream = new Decompress((chunk) => ready.push(chunk));
  for await (const chunk of chunks) {
    stream.push(chunk);
    yield* ready.splice(0);
  }
  stream.push(new Uint8Array(), true);
  yield* ready;
}

/** The decoder drops a byte order mark. */
async function* decoded(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const chunk of chunks) {
    decoder ??= new TextDecoder(chunk[0] === 0xff ? 'utf-16le' : chunk[0] === 0xfe ? 'utf-16be' : 'utf-8');
    yield decoder.decode(chunk, { stream: true });
  }
}
