import { LEDGER_PREFIX, type SessionRecord, type Store } from '../store.ts';
import { FORMAT, FORMAT_VERSION, type Header } from './lines.ts';

const PAGE = 2000;

/** A whole chain as JSON Lines, in pieces: a header, then one line for each entry. */
export async function* exportChain(store: Store, record: SessionRecord): AsyncGenerator<string> {
  const { id, head, updatedAt, ...summary } = record;
  const header: Header = { format: FORMAT, version: FORMAT_VERSION, id, head, updatedAt };
  yield line(JSON.stringify(id.startsWith(LEDGER_PREFIX) ? { ...header, summary } : header));
  for (let after = 0; after < head.seq; after += PAGE) {
    const entries = await store.entries(id, after, Math.min(PAGE, head.seq - after));
    yield entries
      .map(({ seq, hash, body }) => line(`{"seq":${seq},"hash":"${hash}","event":${body}}`))
      .join('');
  }
}

/** JSON may hold these as they are, but readers take them for line ends, and terminals for commands. */
const UNSAFE = /[\u007f-\u009f\u2028\u2029]/g;

const line = (json: string) =>
  `${json.replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`)}\n`;
