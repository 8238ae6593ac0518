import type { FilesRolledBack } from './events.ts';

const MAX_NAMED = 10;

const SUBJECT: Record<FilesRolledBack['by'], string> = {
  agent: "The falsified claim's edits",
  human: "At the user's request, changes to the workspace",
  experiment: "The void experiment's changes",
};

/** Tells the model what a rollback did, since what it remembers of those files is now wrong. */
export function rolledBack({ by, paths, count, kept }: FilesRolledBack): string {
  const named = paths.slice(0, MAX_NAMED).map((path) => JSON.stringify(path));
  if (count > named.length) named.push(`${count - named.length} more`);
  const done =
    count > 0
      ? `${SUBJECT[by]} were rolled back: ${named.join(', ')}. Read a file again before you edit it.`
      : 'Nothing was rolled back.';
  const left = kept.slice(0, MAX_NAMED).map(({ path, reason }) => `${JSON.stringify(path)} (${reason})`);
  return left.length > 0 ? `${done} Left as it is: ${left.join(', ')}.` : done;
}
