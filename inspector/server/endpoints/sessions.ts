import { setTimeout } from 'node:timers/promises';
import * as z from 'zod/mini';
import type { SessionRecord } from '../../../actors/journal/store.ts';
import type { Recordings } from '../../recording/recording.ts';
import { query } from '../endpoint.ts';

const LISTED = 1000;
const POLL_MS = 25;
/** A browser has only six connections to a server for all its tabs, so none is held for long. */
const HOLD_MS = 1000;

export const sessions = query({
  input: z.object({}),
  run: (_, { recordings }) => recordings.list(LISTED),
});

/** A session's record, or with no `session` the latest one's. It waits a while for a head other than the one `seen`. */
export const pulse = query({
  input: z.object({ session: z.optional(z.string()), seen: z.optional(z.string()) }),
  async run({ session, seen }, { recordings, closed }): Promise<SessionRecord | null> {
    const deadline = Date.now() + HOLD_MS;
    for (;;) {
      const record = await look(recordings, session);
      if ((record?.head.hash ?? '') !== seen || Date.now() > deadline) return record ?? null;
      await setTimeout(POLL_MS);
      closed.throwIfAborted();
    }
  },
  exported: async () => [],
});

const look = async (recordings: Recordings, session?: string) =>
  session === undefined ? (await recordings.list(1))[0] : recordings.find(session);
