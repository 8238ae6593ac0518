import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { SessionRecord } from '../../../actors/journal/store.ts';
import { ENTRIES_PER_PAGE, spansUpTo } from '../../recording/frame.ts';
import { useSetting } from '../data/hooks.ts';
import { entriesAround } from '../data/positions.ts';
import type { Row } from './row.ts';

export const FILTERS = {
  notable: 'Without steps',
  refusals: 'Refusals',
  failures: 'Failures',
  calls: 'Calls',
  evidence: 'Evidence',
  notices: 'Notices',
};

/** The positions that pass a filter and hold every word of a search. With neither, it is off and reads nothing. */
export function useMatches(session: SessionRecord, show = '', search = '') {
  const { transport } = useSetting();
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const enabled = show !== '' || words.length > 0;
  const { data, isFetching, error } = useQuery({
    queryKey: ['fixed', 'matches', session.id, session.head.seq, show, words],
    async queryFn({ client, signal }) {
      const matches: number[] = [];
      for (const { to } of spansUpTo(session.head.seq, ENTRIES_PER_PAGE)) {
        signal.throwIfAborted();
        for (const row of await client.ensureQueryData(entriesAround(transport, session, to)))
          if (passes(row, show) && holds(row, words)) matches.push(row.seq);
      }
      return matches;
    },
    enabled,
    staleTime: Infinity,
    gcTime: 0,
    placeholderData: keepPreviousData,
  });
  return { matches: enabled ? (data ?? []) : undefined, searching: enabled && isFetching, error };
}

function passes({ category, event }: Row, show: string): boolean {
  if (show === 'notable') return category !== 'steps';
  if (show === 'calls') return event !== undefined && 'call' in event;
  return show === '' || category === show;
}

function holds({ title, body }: Row, words: string[]): boolean {
  if (words.length === 0) return true;
  const text = `${title} ${body}`.toLowerCase();
  // The body is JSON, so a quote or a backslash in a word is looked for as JSON writes it.
  return words.every((word) => text.includes(JSON.stringify(word).slice(1, -1)));
}
