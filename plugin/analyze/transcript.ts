import { plural } from '../../machines/quantities.ts';
import { MAX_LINE_CHARS, readLines } from './lines.ts';
import { readers } from './readers/readers.ts';
import type { Happening, Reader } from './run.ts';

export interface TranscriptListener {
  /** A line, or the rest of the file, could not be read. What can be read still is. */
  onProblem(message: string): void;
  onProgress?(share: number): void;
}

/** A file of the wrong kind has nothing but bad lines. */
const NAMED_LINES = 20;

/** Streams what happened in a file of any kind that a reader knows, in one batch for each line. */
export async function* readTranscript(
  path: string,
  { onProblem, onProgress }: TranscriptListener,
): AsyncGenerator<Happening[]> {
  let read: ReturnType<Reader['open']> | undefined;
  let reached = 0;
  let bad = 0;
  try {
    for await (const { number, text } of readLines(path, onProgress)) {
      reached = number;
      if (text?.trim() === '') continue;
      try {
        const line = parseLine(text);
        read ??= readerFor(line).open();
        yield [...read(line)];
      } catch (error) {
        if (++bad <= NAMED_LINES) onProblem(`${path}, line ${number}: ${(error as Error).message}`);
      }
    }
    if (read?.end) yield [...read.end()];
  } catch (error) {
    onProblem(
      `${path} cannot be read${reached > 0 ? ` after line ${reached}` : ''}: ${(error as Error).message}`,
    );
  }
  if (bad > NAMED_LINES) onProblem(`${path}: ${plural(bad - NAMED_LINES, 'more line')} could not be read.`);
}

function parseLine(text: string | undefined): unknown {
  if (text === undefined) throw new Error(`It is longer than ${MAX_LINE_CHARS} characters.`);
  try {
    // Files that were joined end to end may each bring a byte order mark, which trimming drops.
    return JSON.parse(text.trim());
  } catch (error) {
    // The parser quotes a piece of the line, which may be a secret cut off from its label.
    throw new Error(
      `Expected one JSON object a line. ${(error as Error).message.replace(/, (?:\.{3})?".*/s, '.')}`,
    );
  }
}

function readerFor(line: unknown): Reader {
  const reader = readers.find(({ recognises }) => recognises(line));
  if (!reader) throw new Error(`Expected ${readers.map(({ name }) => name).join(' or ')}.`);
  return reader;
}
