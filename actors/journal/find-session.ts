import type { SessionRecord, Store } from './store.ts';

/** The session that an id, a unique prefix or `last` names. */
export async function findSession(store: Store, name: string): Promise<SessionRecord> {
  const exact = await store.session(name);
  if (exact) return exact;
  const isLast = name.toLowerCase() === 'last';
  const [found, ...others] = await store.sessions(isLast ? { limit: 1 } : { prefix: name, limit: 6 });
  if (!found)
    throw new Error(isLast ? 'No session has been recorded yet.' : `No session's id starts with "${name}".`);
  if (others.length > 0) {
    throw new Error(
      `"${name}" fits more than one session: ${[found, ...others].map(({ id }) => id).join(', ')}.`,
    );
  }
  return found;
}
