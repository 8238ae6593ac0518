import { useQueryClient } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import type { SessionRecord } from '../../../actors/journal/store.ts';
import { useAsk } from './hooks.ts';
import { useMoment } from './positions.ts';

/** The moment at a position, or at the last sound one before it. The whole journal is read only after the first shows. */
export function useSoundMoment(session: SessionRecord, at: number, isJournal: boolean) {
  const [opened, setOpened] = useState(false);
  const enabled = isJournal && opened;
  const chain = useAsk('chain', { session: session.id }, { live: false, enabled });
  const signal = useAsk('signal', { session: session.id }, { enabled });
  const damage = chain.data?.damage ?? signal.data?.damage;
  const { moment, error } = useMoment(session, damage ? Math.min(at, damage.seq - 1) : at);
  if (moment && !opened) setOpened(true);

  // Until the server has read the whole journal, its frames may lack an actor's last transition.
  const client = useQueryClient();
  const reading = signal.data?.reading;
  useEffect(
    () => (reading ? () => void client.invalidateQueries({ queryKey: ['fixed', 'reel'] }) : undefined),
    [client, reading],
  );

  return { moment, damage, marks: signal.data?.marks ?? [], error };
}
