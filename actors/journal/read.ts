import type { SessionEvent } from '../../machines/events.ts';
import { EMPTY_HEAD, linkHash } from './chain.ts';
import type { Head, SessionRecord, Store, StoredEntry } from './store.ts';

/** The first place where a journal is not as it was written. */
export interface Damage {
  seq: number;
  problem: string;
}

/** A journal that nothing more may be chained on to. */
export class DamagedJournal extends Error {}

export interface Entry extends Head {
  event: SessionEvent;
}

const PAGE = 2000;

/**
 * Hands `visit` each sound entry after `from`, up to position `to`, and gives the damage that stopped it, if any.
 * Entries that other writers add after `record` was read are left alone.
 */
export async function walkChain(
  store: Store,
  record: SessionRecord,
  visit: (entry: StoredEntry) => void,
  { from = EMPTY_HEAD, to = record.head.seq }: { from?: Head; to?: number } = {},
): Promise<Damage | undefined> {
  const end = Math.min(to, record.head.seq);
  let head = from;
  while (head.seq < end) {
    const entries = await store.entries(record.id, head.seq, Math.min(end - head.seq, PAGE));
    if (entries.length === 0) return { seq: head.seq + 1, problem: 'the entry is missing' };
    for (const entry of entries) {
      if (entry.seq !== head.seq + 1) return { seq: head.seq + 1, problem: 'the entry is missing' };
      if (entry.hash !== linkHash(record.id, head, entry.body)) {
        return { seq: entry.seq, problem: 'the entry does not match its hash' };
      }
      visit(entry);
      head = entry;
    }
  }
  if (head.seq === record.head.seq && head.hash !== record.head.hash) {
    return { seq: head.seq, problem: 'the last entry is not the recorded head' };
  }
  return undefined;
}

/** Checks a whole journal: every link, the head, and that nothing lies beyond the head. */
export async function verifyChain(store: Store, record: SessionRecord): Promise<Damage | undefined> {
  const damage = await walkChain(store, record, () => {});
  if (damage) return damage;
  const [stray] = await store.entries(record.id, record.head.seq, 1);
  // A running session may have moved its head since the record was read.
  const head = stray && (await store.session(record.id))?.head;
  return stray && stray.seq > (head?.seq ?? 0)
    ? { seq: stray.seq, problem: 'the entry lies beyond the recorded head' }
    : undefined;
}

export const parseEntry = ({ seq, hash, body }: StoredEntry): Entry => ({
  seq,
  hash,
  event: JSON.parse(body),
});

export const describeDamage = (id: string, { seq, problem }: Damage) =>
  `The journal of session ${id} is damaged at entry ${seq}: ${problem}.`;
