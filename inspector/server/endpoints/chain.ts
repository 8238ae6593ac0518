import * as z from 'zod/mini';
import { verifyChain } from '../../../actors/journal/read.ts';
import type { Store } from '../../../actors/journal/store.ts';
import { query } from '../endpoint.ts';
import type { Inspection } from '../inspection.ts';

const ENTRIES_PER_TURN = 250;

/** Checks a session's whole hash chain afresh. */
export const chain = query({
  input: z.object({ session: z.string() }),
  async run({ session }, inspection) {
    const record = await inspection.record(session);
    const damage = await verifyChain(inBackground(inspection), record);
    if (damage) inspection.journals.forget(record.id);
    return { head: record.head, damage };
  },
});

/** The store, read in short stretches that give way to other requests. */
function inBackground({ store, pace, closed }: Inspection): Store {
  const reader: Pick<Store, 'session' | 'entries'> = {
    session: (id) => store.session(id),
    async entries(id, after, limit) {
      await pace.turn();
      closed.throwIfAborted();
      return store.entries(id, after, Math.min(limit, ENTRIES_PER_TURN));
    },
  };
  return reader as Store;
}
