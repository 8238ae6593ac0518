import { summariseProjects } from '../../machines/learning/insights/insights.ts';
import type { Store } from '../journal/store.ts';
import type { Charts } from '../supervisor/supervisor.ts';
import { replayedTallies, storedTallies } from './tallies.ts';

export interface InsightsOptions {
  /** A workspace folder, to read that project alone. */
  project?: string;
  /** Rebuild every figure with these machines from the journals' entries, and trust no stored tally. It is slow. */
  replayWith?: Charts;
}

/**
 * What the journals show, for each project and overall. It writes nothing.
 *
 * @example
 * const { overall, projects } = await readInsights(openStore());
 */
export async function readInsights(store: Store, { project, replayWith }: InsightsOptions = {}) {
  return summariseProjects(
    await (replayWith
      ? replayedTallies(store, replayWith, project)
      : storedTallies(store, { workspace: project })),
  );
}
