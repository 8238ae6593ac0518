import { hash } from 'node:crypto';
import { stringify } from 'safe-stable-stringify';
import type { Head, StoredEntry } from './store.ts';

export const EMPTY_HEAD: Head = { seq: 0, hash: '0'.repeat(64) };

/** Links events on to a chain. */
export function chain(session: string, head: Head, events: { type: string }[]): StoredEntry[] {
  let previous = head;
  return events.map((event) => {
    const body = stringify(event);
    const entry = { seq: previous.seq + 1, hash: linkHash(session, previous, body), body };
    previous = entry;
    return entry;
  });
}

/** SHA-256 of the canonical JSON of `{event, prev, seq, session}`, put together without parsing the event. */
export function linkHash(session: string, previous: Head, body: string): string {
  const rest = `"prev":"${previous.hash}","seq":${previous.seq + 1},"session":${JSON.stringify(session)}`;
  return hash('sha256', `{"event":${body},${rest}}`);
}

export const snapshotChecksum = (entryHash: string, state: string) => hash('sha256', entryHash + state);
