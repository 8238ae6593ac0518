import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Kept } from '../../../machines/workspace/events.ts';
import { entryAt } from '../capture/content.ts';
import { type Change, differs, type Entry, isFileChange, sameEntry } from '../changes.ts';
import { GitError } from '../git.ts';
import { type History, isOutside } from '../history/history.ts';
import type { Step } from '../history/steps.ts';
import type { ObjectStore } from '../object-store.ts';
import { ancestors } from '../paths.ts';
import type { Plan } from './plan.ts';

/** Plans to take back these changes, and to leave everyone else's in place. */
export async function planUndo(history: History, steps: Step[]): Promise<Plan> {
  const { store } = history.workspace;
  const edits = editsByPath(steps.flatMap((step) => step.changes));
  const changes: Change[] = [];
  const kept = new Map<string, string>();

  for (const { path } of steps.flatMap((step) => step.doubtful).filter(isFileChange)) {
    if (!edits.has(path))
      kept.set(path, 'changed during a command that does not name it, perhaps by the user');
  }
  for (const [path, ofPath] of edits) {
    if (isOutside(path)) {
      kept.set(path, 'outside what checkpoints cover');
      continue;
    }
    // Behind a link, which the agent may have put in a folder's place, lies some other file.
    const isReachable = ancestors(path).every((folder) => entryAt(history.locate(folder))?.kind === 'folder');
    const skipped = ofPath.map(({ after }) => after).findLast((entry) => entry?.kind === 'skipped');
    const now = skipped ?? (isReachable ? entryAt(history.locate(path), store) : undefined);
    const undone = await undoEdits(now, ofPath, store);
    if (undone === 'conflict') kept.set(path, "the user's changes to it overlap the agent's");
    else changes.push({ path, before: now, after: undone });
  }
  return {
    changes: changes.filter(differs),
    kept: [...kept].map(([path, reason]): Kept => ({ path, reason })),
  };
}

/** Each path's edits, oldest first. Edits with nobody else's in between are joined. */
function editsByPath(changes: Change[]): Map<string, Change[]> {
  const byPath = new Map<string, Change[]>();
  for (const change of changes) {
    const edits = byPath.get(change.path) ?? [];
    const last = edits.at(-1);
    if (last && sameEntry(last.after, change.before)) last.after = change.after;
    else edits.push({ ...change });
    byPath.set(change.path, edits);
  }
  return byPath;
}

async function undoEdits(now: Entry | undefined, edits: Change[], store: ObjectStore) {
  let entry = now;
  for (const { before, after } of edits.filter(differs).reverse()) {
    if (sameEntry(entry, after) || sameEntry(entry, before)) entry = before;
    else if (entry?.kind === 'file' && before?.kind === 'file' && after?.kind === 'file') {
      const id = await merge(store, entry.id, after.id, before.id);
      if (id === undefined) return 'conflict';
      const permissions = entry.permissions === after.permissions ? before.permissions : entry.permissions;
      entry = { kind: 'file', id, permissions };
    } else return 'conflict';
  }
  return entry;
}

/** Applies the change from `base` to `other` to `current`. Gives nothing on a conflict, or for binary files. */
async function merge(store: ObjectStore, current: string, base: string, other: string) {
  if (current === base) return other;
  if (other === base) return current;
  const contents = await store.read([current, base, other]);
  const folder = mkdtempSync(store.file('merge-'));
  try {
    for (const [id, content] of contents) writeFileSync(join(folder, id), content);
    const files = [current, base, other].map((id) => join(folder, id));
    return store.add('blob', await store.git(['merge-file', '--stdout', ...files]));
  } catch (error) {
    if (error instanceof GitError) return undefined;
    throw error;
  } finally {
    rmSync(folder, { recursive: true });
  }
}
