import type { Kept } from '../../../machines/workspace/events.ts';
import { SKIP_REASONS } from '../capture/entry-name.ts';
import { isFileChange } from '../changes.ts';
import { EMPTY_TREE } from '../object-store.ts';
import type { Checkpoint, History } from './history.ts';

export interface DescribedCheckpoint extends Checkpoint {
  /** How many files differ from the checkpoint before it. */
  changed: number;
  /** What it does not hold. */
  skipped: Kept[];
}

/** A session's checkpoints, for a person to choose from. */
export async function describeCheckpoints(history: History): Promise<DescribedCheckpoint[]> {
  const checkpoints = history.checkpoints();
  const differences = await history.workspace.store.changesOfEach(
    checkpoints.map(({ tree }, index) => [checkpoints[index - 1]?.tree ?? EMPTY_TREE, tree]),
  );
  const skipped = new Map<string, Kept>();
  return checkpoints.map((checkpoint, index) => {
    const changes = differences[index] ?? [];
    for (const { path, after } of changes) {
      if (after?.kind === 'skipped') skipped.set(path, { path, reason: SKIP_REASONS[after.reason] });
      else skipped.delete(path);
    }
    const changed = index === 0 ? 0 : changes.filter(isFileChange).length;
    return { ...checkpoint, changed, skipped: [...skipped.values()] };
  });
}
