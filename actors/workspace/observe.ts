import type { FilesChanged } from '../../machines/workspace/events.ts';
import { workspace } from '../../machines/workspace/machine.ts';
import type { Session } from '../session/session.ts';

/** Starts to track the files, before the session's first change. */
export async function trackFiles(session: Session): Promise<void> {
  if (session.supervisor.find(workspace)?.value !== 'untouched') return;
  await readingFiles(session, async () =>
    session.record({ type: 'files.captured', tree: await session.files.capture() }),
  );
}

/** Journals what has changed since the files were last seen, and gives those paths. */
export async function observeFiles(session: Session, by: FilesChanged['by']): Promise<string[]> {
  const seen = session.supervisor.find(workspace);
  const before = seen?.value === 'tracked' && seen.context.tree;
  if (!before) return [];
  const changed = await readingFiles(session, async () => {
    const tree = await session.files.capture();
    const paths = await session.files.changedPaths(before, tree);
    if (paths.length > 0)
      await session.record({ type: 'files.changed', paths: paths.slice(0, MAX_PATHS), by, tree });
    return paths;
  });
  return changed ?? [];
}

const MAX_PATHS = 200;

async function readingFiles<Result>(
  session: Session,
  read: () => Promise<Result>,
): Promise<Result | undefined> {
  try {
    return await read();
  } catch (error) {
    await session.record({ type: 'files.unreadable', reason: (error as Error).message });
    return undefined;
  }
}
