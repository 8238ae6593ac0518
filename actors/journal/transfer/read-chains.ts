import { stringify } from 'safe-stable-stringify';
import { parseInput } from '../../../machines/settings/parse.ts';
import { EMPTY_HEAD, linkHash } from '../chain.ts';
import type { StoredEntry } from '../store.ts';
import { entrySchema, FORMAT, FORMAT_VERSION, type Header, headerSchema } from './lines.ts';

/** One chain of an export. With a `problem`, its entries are only those before it. */
export interface ReadChain {
  header: Header;
  entries: StoredEntry[];
  problem?: string;
}

/** Reads an export one chain at a time, and checks every link and head. Throws if it is no export at all. */
export async function* readChains(
  lines: AsyncIterable<string> | Iterable<string>,
): AsyncGenerator<ReadChain> {
  let current: ReadChain | undefined;
  let number = 0;
  for await (const text of lines) {
    number++;
    // Trimming also takes off a byte-order mark.
    if (!text.trim()) continue;
    const value = readJson(text.trim());
    if (value?.format === FORMAT) {
      if (current) yield checkHead(current);
      current = { header: readHeader(value, number), entries: [] };
    } else if (!current) {
      throw new Error(`Line ${number} is not the start of a Steersman export, which is JSON Lines in UTF-8.`);
    } else if (!current.problem) {
      const problem = addEntry(current, value);
      if (problem) current.problem = `line ${number} ${problem}`;
    }
  }
  if (!current) throw new Error('There is nothing to import: the input is empty.');
  yield checkHead(current);
}

function readJson(text: string) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function readHeader(value: { version?: unknown }, number: number): Header {
  if (typeof value.version === 'number' && value.version > FORMAT_VERSION) {
    throw new Error(
      `Line ${number} has export format ${value.version}, and this release reads up to ${FORMAT_VERSION}. Upgrade Steersman.`,
    );
  }
  return parseInput(headerSchema, value, `header on line ${number}`);
}

/** Gives what is wrong with the line, if it is not the next link. */
function addEntry({ header, entries }: ReadChain, value: { event: object }): string | undefined {
  const parsed = entrySchema.safeParse(value);
  if (!parsed.success) return 'is not a whole entry';
  const { seq, hash } = parsed.data;
  const previous = entries.at(-1) ?? EMPTY_HEAD;
  if (seq !== previous.seq + 1) return `holds entry ${seq}, where entry ${previous.seq + 1} was expected`;
  const body = stringify(value.event);
  if (hash !== linkHash(header.id, previous, body))
    return `holds entry ${seq}, which does not match its hash`;
  entries.push({ seq, hash, body });
  return undefined;
}

function checkHead(chain: ReadChain): ReadChain {
  const { seq, hash } = chain.entries.at(-1) ?? EMPTY_HEAD;
  const { head } = chain.header;
  if (chain.problem || (seq === head.seq && hash === head.hash)) return chain;
  const problem =
    seq === head.seq
      ? 'its last entry is not the head that its header names'
      : `it has ${seq} entries, and its header says ${head.seq}`;
  return { ...chain, problem };
}
