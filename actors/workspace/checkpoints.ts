import { excerpt } from '../../machines/text/clip.ts';
import type { CheckpointReason } from '../../machines/workspace/events.ts';
import type { SessionRecord, Store } from '../journal/store.ts';
import type { Session } from '../session/session.ts';
import { type Checkpoint, History } from './history/history.ts';
import { Workspace } from './workspace.ts';

const histories = new WeakMap<Session, History>();

/** The checkpoints and changes of a running session. */
export function historyOf(session: Session): History {
  const history =
    histories.get(session) ?? new History(session.files, session.info.id, sharers(session).at(-1)?.info.id);
  histories.set(session, history);
  return history;
}

/** The same for a stored session. It needs no replay, so it also works where the journal is damaged. */
export async function storedHistory(store: Store, record: SessionRecord, stateDir: string): Promise<History> {
  let top = record;
  while (top.parent) {
    const parent = await store.session(top.parent);
    if (parent?.workspace !== record.workspace) break;
    top = parent;
  }
  return new History(new Workspace(record.workspace, stateDir), record.id, top.id);
}

/** Takes a checkpoint, of the given capture if there is one, and journals it. */
export async function takeCheckpoint(
  session: Session,
  reason: CheckpointReason,
  label: string,
  tree?: string,
) {
  const text = excerpt(session.recorder.masker.mask(label));
  await journalCheckpoint(session, await historyOf(session).checkpoint(reason, text, tree));
}

export async function journalCheckpoint(
  session: Session,
  { id, tree, reason, label }: Checkpoint,
): Promise<void> {
  for (const each of sharers(session))
    await each.record({ type: 'checkpoint.taken', id, tree, reason, label });
}

/** A session, and those above it that work in the same folder. */
function sharers(session: Session): Session[] {
  const { parent, info } = session;
  return parent?.info.workspace === info.workspace ? [session, ...sharers(parent)] : [session];
}
