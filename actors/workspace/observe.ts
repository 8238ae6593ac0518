import type { ToolCall } from '../../machines/calls/call.ts';
import type { FilesChanged } from '../../machines/workspace/events.ts';
import { workspace } from '../../machines/workspace/machine.ts';
import type { Session } from '../session/session.ts';
import { historyOf, takeCheckpoint } from './checkpoints.ts';
import { pruneIfDue } from './history/prune.ts';

const MAX_PATHS = 200;

/** Starts to track the files, with the checkpoint `start`, before the session's first change. */
export async function trackFiles(session: Session): Promise<void> {
  const state = session.supervisor.find(workspace)?.value;
  const history = historyOf(session);
  if (state === undefined || (state === 'tracked' && history.hasBegun)) return;
  await readingFiles(session, async () => {
    const tree = await session.files.capture();
    if (state !== 'tracked') await session.record({ type: 'files.captured', tree });
    if (history.hasBegun) return;
    await takeCheckpoint(session, 'start', "before the session's first change", tree);
    // Nothing waits for pruning, and what it fails to do is tried again the next day.
    pruneIfDue(session.files.store).catch(() => {});
  });
}

/** Journals what has changed since the files were last seen, and gives those paths. */
export async function observeFiles(session: Session, by: FilesChanged['by']): Promise<string[]> {
  const seen = session.supervisor.find(workspace);
  const before = seen?.value === 'tracked' && seen.context.tree;
  if (!before) return [];
  const changed = await readingFiles(session, async () => {
    const tree = await session.files.capture();
    const paths = await session.files.changedPaths(before, tree).catch(() => undefined);
    // With no paths, the earlier capture has been pruned, and anything may have changed.
    if (paths?.length !== 0) {
      await session.record({ type: 'files.changed', paths: paths?.slice(0, MAX_PATHS) ?? [], by, tree });
    }
    return paths;
  });
  return changed ?? [];
}

/** Notes the files before a call that may change them, and takes a checkpoint if it discards work. */
export async function noteBeforeCall(session: Session, call: ToolCall): Promise<void> {
  if (!isNoted(session, call)) return;
  await readingFiles(session, async () => {
    const tree = await historyOf(session).beforeCall(call);
    if (call.discards) await takeCheckpoint(session, 'discard', `before ${call.command ?? call.tool}`, tree);
  });
}

/** Notes them again after it. What differs is the agent's work, and what changes between calls is the user's. */
export async function noteAfterCall(session: Session, call: ToolCall): Promise<void> {
  if (isNoted(session, call)) await readingFiles(session, () => historyOf(session).afterCall(call));
}

/** Takes a checkpoint, if the files can be read. */
export async function checkpointClaim(session: Session, id: string, rootCause: string): Promise<void> {
  await trackFiles(session);
  await readingFiles(session, () => takeCheckpoint(session, 'claim', `at claim ${id}: ${rootCause}`));
}

/** An edit needs only its own files read, which works in a workspace of any size. */
function isNoted(session: Session, { changes, discards, kind }: ToolCall): boolean {
  const state = session.supervisor.find(workspace)?.value;
  return (
    (changes || discards === true) && (state === 'tracked' || (state === 'unreadable' && kind === 'edit'))
  );
}

async function readingFiles<Result>(
  session: Session,
  read: () => Promise<Result>,
): Promise<Result | undefined> {
  try {
    return await read();
  } catch (error) {
    if (session.supervisor.find(workspace)?.value === 'unreadable') return undefined;
    const reason = (error as Error).message;
    await session.record({ type: 'files.unreadable', reason });
    // An unusable state folder is one cause, and the journal's warning names it.
    if (!session.parent && !session.recorder.lacksDisk)
      session.host.warn?.(`Steersman cannot take checkpoints. ${reason}`);
    return undefined;
  }
}
