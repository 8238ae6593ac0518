import { hash } from 'node:crypto';
import type { SessionInfo } from '../../machines/events.ts';
import { rewardsOf } from '../../machines/learning/insights/insights.ts';
import { applyChanges } from '../../machines/learning/proposals/change.ts';
import { inForce } from '../../machines/learning/proposals/ledger.ts';
import type { Store } from '../journal/store.ts';
import { readLedger } from './ledger.ts';
import { storedTallies } from './tallies.ts';

/** The bandit goes by this many of the project's latest sessions, so it follows a change of model. */
const BANDIT_MEMORY = 1000;

/** A session with what is in force in its project's ledger. The bandit's seed and its rewards so far become part of it. */
export async function applyLedger(store: Store, session: SessionInfo): Promise<SessionInfo> {
  const { id, workspace } = session;
  const approved = inForce((await readLedger(store, workspace)).proposals);
  const hasBandit = approved.some(({ change }) => change.kind === 'bandit');
  const rewards = rewardsOf(hasBandit ? await storedTallies(store, { workspace, limit: BANDIT_MEMORY }) : []);
  return applyChanges(session, approved, { rewards, seed: hash('sha256', id, 'buffer').readUInt32BE() });
}
