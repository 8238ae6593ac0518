import { hostname, userInfo } from 'node:os';
import { Outbox } from './outage/outbox.ts';
import { LEDGER_PREFIX, type Removal, type SessionRecord, type Store } from './store.ts';

/** A session that has been quiet for less than this may still be running. */
const QUIET_MS = 3_600_000;

/**
 * Removes a whole session for a person, and leaves a record of that. It is the only way in which entries leave a
 * store, and only the `remove` command calls it.
 */
export async function removeSession(
  store: Store,
  { id, head, updatedAt }: SessionRecord,
  { force = false } = {},
): Promise<Removal> {
  if (id.startsWith(LEDGER_PREFIX))
    throw new Error(`${id} is a project's record of proposals, which cannot be removed.`);
  const removedAt = Date.now();
  if (!force && removedAt - updatedAt < QUIET_MS) {
    throw new Error(
      `Session ${id} was active within the last hour, so it may still be running. If it has ended, add --force.`,
    );
  }
  const removal = { id, head, removedAt, by: `${account()}@${hostname()}` };
  if (!(await store.remove(removal)))
    throw new Error(`Session ${id} has just changed, so it was not removed.`);
  const outbox = new Outbox(store.outboxFile);
  outbox.clear(id, outbox.waiting(id));
  outbox.dropState(id);
  outbox.close();
  return removal;
}

/** A container's user may have a number and no name. */
function account(): string {
  try {
    return userInfo().username;
  } catch {
    return `uid ${process.getuid?.()}`;
  }
}
