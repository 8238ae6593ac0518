import type { SessionInfo } from '../../machines/events.ts';
import type { Courier } from '../journal/outage/courier.ts';
import { DamagedJournal } from '../journal/read.ts';
import { ledgerId, NOTHING_IN_FORCE } from './ledger-id.ts';

/**
 * A new session with its project's approved proposals applied. With none, that costs one look-up by key. While the
 * store is away or the ledger is damaged, the session has the user's settings alone.
 */
export async function withApproved(
  session: SessionInfo,
  courier?: Courier,
): Promise<{ session: SessionInfo; problem?: string }> {
  // A subagent works under its parent's gates, and observe mode changes nothing for the agent.
  if (!courier || session.parent || session.settings.mode === 'observe') return { session };
  try {
    const applied = await courier.attempt(async (store) => {
      const record = await store.session(ledgerId(session.workspace));
      if (!record || record.state === NOTHING_IN_FORCE) return undefined;
      return (await import('./apply.ts')).applyLedger(store, session);
    });
    return { session: applied ?? session };
  } catch (error) {
    if (error instanceof DamagedJournal)
      return { session, problem: `${error.message} None of them applies.` };
    throw error;
  }
}
