import { type QueryClient, useQueryClient } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import type { SessionRecord } from '../../../actors/journal/store.ts';
import { type Answer, useSetting } from './hooks.ts';
import { entriesAround, reelAround } from './positions.ts';
import { Offline, type Transport } from './transport.ts';

const RETRY_MS = 500;

export interface Pulse {
  /** Null when there is no such session yet, and absent until the first answer. */
  record?: SessionRecord | null;
  error?: Error;
}

/** Follows a session, or with no id finds the latest. It keeps trying while the server is away. */
export function usePulse(session: string | undefined): Pulse {
  const { transport } = useSetting();
  const client = useQueryClient();
  const [pulse, setPulse] = useState<Pulse & { session?: string }>({});
  useEffect(() => {
    if (transport.archive) return;
    const leaving = new AbortController();
    void follow(transport, client, session, leaving.signal, (next) => setPulse({ ...next, session }));
    return () => leaving.abort();
  }, [transport, client, session]);
  if (transport.archive) return { record: transport.archive.record };
  return pulse.session === session || (session && pulse.record?.id === session) ? pulse : {};
}

async function follow(
  transport: Transport,
  client: QueryClient,
  session: string | undefined,
  signal: AbortSignal,
  publish: (pulse: Pulse) => void,
): Promise<void> {
  const refresh = oneAtATime(() => client.invalidateQueries({ queryKey: ['live'] }));
  let record: Pulse['record'];
  let seen: string | undefined;
  let failed = false;
  while (!signal.aborted) {
    try {
      const next = (await transport.call('pulse', { session, seen })) as Answer<'pulse'>;
      if ((next?.head.hash ?? '') === seen) continue;
      if (failed) void client.invalidateQueries({ predicate: ({ state }) => state.error instanceof Offline });
      // The new end is fetched before it is shown, so that the page never blinks or falls behind a busy session.
      if (record && next)
        await Promise.all([
          client.prefetchQuery(reelAround(transport, next, next.head.seq)),
          client.prefetchQuery(entriesAround(transport, next, next.head.seq)),
        ]);
      if (signal.aborted) return;
      if (record !== undefined) void refresh();
      [record, seen, failed] = [next, next?.head.hash ?? '', false];
      publish({ record });
    } catch (error) {
      [seen, failed] = [undefined, true];
      if (!signal.aborted) publish({ record, error: error as Error });
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

/** Calls made while `work` runs become one more run after it. */
function oneAtATime(work: () => Promise<void>): () => Promise<void> {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    for (running = true; wanted; await work()) wanted = false;
    running = false;
  };
}
