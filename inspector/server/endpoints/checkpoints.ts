import * as z from 'zod/mini';
import { storedHistory } from '../../../actors/workspace/checkpoints.ts';
import { diffCaptures } from '../../../actors/workspace/diff.ts';
import { describeCheckpoints } from '../../../actors/workspace/history/describe.ts';
import { query } from '../endpoint.ts';
import type { Inspection } from '../inspection.ts';

/** A session's checkpoints, oldest first. */
export const checkpoints = query({
  input: z.object({ session: z.string() }),
  run: async ({ session }, inspection) => describeCheckpoints(await historyIn(inspection, session)),
});

/** What changed from a checkpoint to another, or with no `to`, to the files as they are now. */
export const checkpointDiff = query({
  input: z.object({ session: z.string(), from: z.string(), to: z.optional(z.string()) }),
  async run({ session, from, to }, inspection) {
    const history = await historyIn(inspection, session);
    const { workspace } = history;
    const treeOf = (id: string) => {
      const found = history.checkpoints().find((checkpoint) => checkpoint.id === id);
      if (!found) throw new Error(`There is no checkpoint "${id}". It may have been pruned.`);
      return found.tree;
    };
    return diffCaptures(workspace, treeOf(from), to === undefined ? await workspace.capture() : treeOf(to));
  },
  async exported(session, inspection) {
    const all = (await historyIn(inspection, session)).checkpoints();
    return all.map(({ id }, index) => ({ session, from: id, to: all[index + 1]?.id }));
  },
});

async function historyIn(inspection: Inspection, session: string) {
  return storedHistory(inspection.store, await inspection.record(session), inspection.steersman.stateDir);
}
