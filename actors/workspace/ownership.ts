import type { Session } from '../session/session.ts';
import { historyOf } from './checkpoints.ts';
import { ownFiles } from './history/own-files.ts';

/**
 * Of the given absolute paths, those that hold nothing but changes which this session's agent or its subagents
 * made, on top of nothing or of what is committed. A folder counts when all that it holds does.
 * The user's work is never in it, even in a file that the agent has since edited or moved. In doubt, or when the
 * record cannot be read, a path is the user's.
 */
export async function ownWork(session: Session, paths: string[]): Promise<Set<string>> {
  const history = historyOf(session);
  if (paths.length === 0 || !history.hasBegun) return new Set();
  return ownFiles(history, paths).catch(() => new Set());
}

/** Whether each of these blobs, such as a stash holds, was once that path's content and then the agent's own work. */
export async function ownBlobs(session: Session, blobs: { path: string; id: string }[]): Promise<boolean> {
  const ids = new Map(blobs.map(({ path, id }) => [path, id]));
  const own = await ownFiles(historyOf(session), [...ids.keys()], ids).catch(() => new Set());
  return own.size === ids.size;
}
