import { setImmediate } from 'node:timers/promises';
import * as z from 'zod/mini';
import { verifyChain } from '../../../actors/journal/read.ts';
import type { Store } from '../../../actors/journal/store.ts';
import { query } from '../endpoint.ts';

const ENTRIES_PER_TURN = 250;

/** Checks a session's whole hash chain afresh. */
export const chain = query({
  input: z.object({ session: z.string() }),
  async run({ session }, inspection) {
    const record = await inspection.record(session);
    const damage = await verifyChain(yielding(inspection.store, inspection.closed), record);
    if (damage) inspection.journals.forget(record.id);
    return { head: record.head, damage };
  },
});

/** SQLite answers without leaving the thread, so a long read would hold up every other request. */
function yielding(store: Store, signal: AbortSignal): Store {
  const reader: Pick<Store, 'session' | 'entries'> = {
    session: (id) => store.session(id),
    async entries(id, after, limit) {
      await setImmediate(undefined, { signal });
      return store.entries(id, after, Math.min(limit, ENTRIES_PER_TURN));
    },
  };
  return reader as Store;
}
