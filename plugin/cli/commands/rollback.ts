import { resolve } from 'node:path';
import type { Command } from 'commander';
import { statOf } from '../../../actors/workspace/capture/content.ts';
import { storedHistory } from '../../../actors/workspace/checkpoints.ts';
import { type Checkpoint, type History, isOutside } from '../../../actors/workspace/history/history.ts';
import { isWithin } from '../../../actors/workspace/paths.ts';
import { journalRollback } from '../../../actors/workspace/rollback/in-session.ts';
import { type Rollback, rollBack, undoSteps } from '../../../actors/workspace/rollback/rollback.ts';
import { warn } from '../../terminal.ts';
import { failCheck, report, reporting, table } from '../output.ts';
import { withSession } from '../state.ts';
import { listKept, noCheckpoints, showPath } from './checkpoints.ts';

interface Options {
  dryRun?: boolean;
  agentOnly?: boolean;
  path?: string[];
}

export function register(program: Command): void {
  const command = reporting(
    program,
    'rollback <session> [checkpoint] [paths...]',
    'restore a checkpoint (default: the latest; "start" precedes the first change), after taking a new one',
  )
    .option('--dry-run', 'list what would change, and write nothing')
    .option('--path <path>', 'keep to this file or folder; may be repeated', (path, all: string[] = []) => [
      ...all,
      path,
    ])
    .option('--agent-only', "take back only the agent's changes, and leave yours");
  command.action(
    (
      name: string,
      id: string | undefined,
      listed: string[],
      { dryRun = false, agentOnly, path = [] }: Options,
    ) =>
      withSession(command, name, async ({ store, record, steersman }) => {
        const history = await storedHistory(store, record, steersman.stateDir);
        const to = findCheckpoint(history.checkpoints(), record.id, id);
        const paths = [...listed, ...path].map((each) => workspacePath(history, each));
        const rollback = agentOnly
          ? await undoSteps(history, await history.steps(to), `the agent's changes since ${to.id}`, {
              dryRun,
              paths,
            })
          : await rollBack(history, to, { dryRun, paths });

        if (rollback.undo) {
          // The files are restored even where the journal is too damaged to say so.
          await steersman
            .join(record.id, { name: 'command line' })
            .then((session) => journalRollback(session, 'human', rollback))
            .catch((error) => warn(`The rollback was not journalled. ${error.message}`));
        }
        const result = {
          session: record.id,
          checkpoint: to.id,
          dryRun,
          ...rollback,
          undo: rollback.undo?.id,
        };
        report(command, result, () => describe(record.id, to, rollback));
        if (rollback.incomplete) failCheck('Some files could not be written.');
        for (const each of paths.filter((each) => matchesNothing(history, rollback, each))) {
          failCheck(`"${each}" is neither in the workspace nor in checkpoint ${to.id}.`);
        }
      }),
  );
}

function findCheckpoint(checkpoints: Checkpoint[], session: string, id?: string): Checkpoint {
  if (checkpoints.length === 0) throw new Error(noCheckpoints(session));
  const found = checkpoints.findLast((each) =>
    id === undefined ? each.reason !== 'rollback' : each.id === id.toLowerCase(),
  );
  if (found) return found;
  throw new Error(
    `There is no checkpoint "${id}". Session ${session} has: ${checkpoints.map((each) => each.id).join(', ')}.`,
  );
}

/** A relative path counts from the current folder if that is in the workspace, and otherwise from its root. */
function workspacePath(history: History, given: string): string {
  const { root } = history.workspace;
  const path = history.pathOf(resolve(isOutside(history.pathOf(process.cwd())) ? root : '.', given));
  if (given === '' || isOutside(path))
    throw new Error(`"${given}" is not a path that checkpoints of ${root} cover.`);
  return path;
}

function matchesNothing(history: History, { changed, kept }: Rollback, path: string): boolean {
  const isRelated = (other: { path: string }) => isWithin(other.path, path) || isWithin(path, other.path);
  return !statOf(history.locate(path)) && !changed.some(isRelated) && !kept.some(isRelated);
}

function describe(session: string, to: Checkpoint, { changed, kept, undo }: Rollback): string {
  const left = listKept('Left as it is', kept);
  if (changed.length === 0) return `Nothing to roll back to checkpoint ${to.id}.${left}`;
  const list = table(changed.map(({ action, path }) => ['', action, showPath(path)]));
  return undo
    ? `Rolled back to checkpoint ${to.id}:\n${list}${left}\n\nTo undo this: steersman rollback ${session} ${undo.id}`
    : `A rollback to checkpoint ${to.id} would:\n${list}${left}`;
}
