import { type SessionTally, TALLY_VERSION, type Tally } from '../../machines/learning/tally/tally.ts';
import { DamagedJournal, describeDamage } from '../journal/read.ts';
import { replay } from '../journal/replay.ts';
import type { Store } from '../journal/store.ts';
import { summarise } from '../supervisor/status.ts';
import type { Charts } from '../supervisor/supervisor.ts';

/** The tallies that were stored with each session's entries, the most recently active first. */
export async function storedTallies(
  store: Store,
  filter?: { workspace?: string; limit?: number },
): Promise<SessionTally[]> {
  return (await store.tallies(filter)).filter(
    (row): row is SessionTally => (row.tally as Tally | null)?.version === TALLY_VERSION,
  );
}

/** The same from the journals alone, with every chain checked. Rejects at the first that is damaged. */
export async function replayedTallies(
  store: Store,
  charts: Charts,
  project?: string,
): Promise<SessionTally[]> {
  const tallies: SessionTally[] = [];
  for (const record of await store.sessions()) {
    const { id, workspace } = record;
    if (project !== undefined && workspace !== project) continue;
    const { supervisor, damage } = await replay(store, record, { charts });
    if (damage) throw new DamagedJournal(describeDamage(id, damage));
    const tally = supervisor && summarise(supervisor).tally;
    if (tally) tallies.push({ id, workspace, tally: tally as Tally });
  }
  return tallies;
}
