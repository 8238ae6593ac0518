import { onTestFinished } from 'vitest';
import { chain, EMPTY_HEAD } from '../../../actors/journal/chain.ts';
import { openStore } from '../../../actors/journal/open-store.ts';
import { parseEntry, verifyChain } from '../../../actors/journal/read.ts';
import { makePlace } from '../../harness/place.ts';

export const SUMMARY = {
  host: 'test',
  workspace: '/project',
  mode: 'adaptive',
  state: 'off',
  refusals: 0,
  unverified: false,
};

/** A store that closes with the test. */
export function storeFor(settings = {}) {
  const store = openStore({
    stateDir: settings.stateDir ?? makePlace({}).stateDir,
    databaseUrl: settings.databaseUrl,
  });
  onTestFinished(() => store.close());
  return store;
}

/** The arguments of an append of one prompt for each text. */
export function appending(id, texts, { after = EMPTY_HEAD, receipt, ...record } = {}) {
  const events = texts.map((text) => ({ type: 'user.prompted', text, at: 1 }));
  const entries = chain(id, after, events).map((entry) => (receipt ? { ...entry, receipt } : entry));
  const { seq, hash } = entries.at(-1);
  return [{ ...SUMMARY, id, head: { seq, hash }, updatedAt: 1, ...record }, after, entries] as const;
}

/** A session's events. It throws if the chain is damaged. */
export async function eventsOf(store, id = 'one') {
  const record = await store.session(id);
  if (!record) return [];
  const damage = await verifyChain(store, record);
  if (damage) throw new Error(`${id} is damaged at ${damage.seq}: ${damage.problem}`);
  return (await store.entries(id, 0, record.head.seq)).map((entry) => parseEntry(entry).event);
}

export async function promptsOf(store, id = 'one') {
  return (await eventsOf(store, id)).filter(({ type }) => type === 'user.prompted').map(({ text }) => text);
}
