import { existsSync, mkdirSync } from 'node:fs';
import type { Kept } from '../../../machines/workspace/events.ts';
import { type Change, nestedGitFolder } from '../changes.ts';
import type { Checkpoint, History } from '../history/history.ts';
import type { Step } from '../history/steps.ts';
import { EMPTY_TREE } from '../object-store.ts';
import { apply } from './apply.ts';
import { narrow, type Plan } from './plan.ts';
import { planUndo } from './undo.ts';

export interface RollbackOptions {
  /** Root-relative files and folders to which the rollback is limited. */
  paths?: string[];
  dryRun?: boolean;
}

export interface Rollback {
  /** A folder's path ends in a slash. */
  changed: { path: string; action: 'restore' | 'recreate' | 'delete' }[];
  kept: Kept[];
  /** Whether a path that should have changed could not be written. */
  incomplete: boolean;
  /** The checkpoint that was taken first, to which one can go back. There is none if nothing was written. */
  undo?: Checkpoint;
}

/** Makes every file as a checkpoint has it, whoever changed it. */
export function rollBack(history: History, to: Checkpoint, options: RollbackOptions = {}): Promise<Rollback> {
  const plan = async (now: string) => ({
    changes: await history.workspace.store.changes(now, to.tree),
    kept: [],
  });
  return carryOut(history, plan, `before the rollback to ${to.id}`, options);
}

/** Takes back these changes of the agent's, which `what` names, and leaves everyone else's in place. */
export function undoSteps(
  history: History,
  steps: Step[],
  what: string,
  options: RollbackOptions = {},
): Promise<Rollback> {
  return carryOut(history, () => planUndo(history, steps), `before the rollback of ${what}`, options);
}

/** Deletes or overwrites only what it has checkpointed first. */
async function carryOut(
  history: History,
  plan: (now: string) => Promise<Plan>,
  label: string,
  { paths, dryRun }: RollbackOptions,
): Promise<Rollback> {
  const { workspace } = history;
  const now = existsSync(workspace.root) ? await workspace.capture() : EMPTY_TREE;
  const { changes, kept } = narrow(await plan(now), paths);
  if (dryRun || changes.length === 0) return { changed: summarise(changes), kept, incomplete: false };

  const undo = await history.checkpoint('rollback', label, now);
  mkdirSync(workspace.root, { recursive: true });
  const failed = await apply(workspace, changes);
  const failedPaths = new Set(failed.map(({ path }) => path));
  const isFolderRemoval = ({ before, after }: Change) => before?.kind === 'folder' && !after;
  return {
    changed: summarise(changes.filter(({ path }) => !failedPaths.has(path))),
    kept: [...kept, ...failed],
    incomplete: changes.some((change) => failedPaths.has(change.path) && !isFolderRemoval(change)),
    undo,
  };
}

function summarise(changes: Change[]): Rollback['changed'] {
  return changes
    .filter(({ path }) => (nestedGitFolder(path) ?? path) === path)
    .map(({ path, before, after }) => ({
      path: (after ?? before)?.kind === 'folder' ? `${path}/` : path,
      action: after ? (before ? 'restore' : 'recreate') : 'delete',
    }));
}
