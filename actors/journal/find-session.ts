import { LEDGER_PREFIX, type SessionRecord, type Store } from './store.ts';

/** The session that an id, a unique prefix or `last` names. */
export async function findSession(store: Store, name: string): Promise<SessionRecord> {
  const exact = await store.session(name);
  if (exact) return exact;
  const isLast = name.toLowerCase() === 'last';
  const [found, ...others] = await store.sessions(isLast ? { limit: 1 } : { prefix: name, limit: 6 });
  if (!found) throw new Error(isLast ? 'No session has been recorded yet.' : await whyMissing(store, name));
  if (others.length > 0) {
    throw new Error(
      `"${name}" fits more than one session: ${[found, ...others].map(({ id }) => id).join(', ')}.`,
    );
  }
  return found;
}

/** Every session, then every project's ledger of proposals. */
export async function allChains(store: Store): Promise<SessionRecord[]> {
  return [...(await store.sessions()), ...(await store.sessions({ prefix: LEDGER_PREFIX }))];
}

async function whyMissing(store: Store, name: string): Promise<string> {
  const removal = (await store.removals()).find(({ id }) => id.startsWith(name));
  if (!removal) return `No session's id starts with "${name}".`;
  return `Session ${removal.id} was removed by ${removal.by} at ${new Date(removal.removedAt).toISOString()}.`;
}
