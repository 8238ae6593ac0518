import { isUtf8 } from 'node:buffer';
import { structuredPatch } from 'diff';
import { maskSecrets } from '../../machines/text/secrets.ts';
import { type Change, type Entry, isFileChange } from './changes.ts';
import { IgnoreRules } from './ignored.ts';
import type { Workspace } from './workspace.ts';

/** How one file differs between two captures. */
export interface FileDiff {
  path: string;
  status: 'added' | 'deleted' | 'modified';
  /** Unified diff lines, with secrets masked. */
  lines: string[];
  /** What the lines do not show. */
  note?: string;
}

const MAX = { files: 200, bytes: 512 * 1024, edits: 2000, lines: 400, lineChars: 500 };
const HOLDS_SECRETS = /(?:^|\/)(?:\.env(?:\.[^/]*)?|\.netrc|id_[^/.]+|[^/]+\.(?:pem|key))$/;

/** The differences between two captures, for a person to read. `omitted` counts the files past the cap. */
export async function diffCaptures(
  { root, store }: Workspace,
  from: string,
  to: string,
): Promise<{ files: FileDiff[]; omitted: number }> {
  const changes = (await store.changes(from, to)).filter(isFileChange);
  const rules = new IgnoreRules(root);
  const shown = changes.slice(0, MAX.files);
  const isPrivate = (path: string) => HOLDS_SECRETS.test(path) || rules.ignores(path);
  const entries = shown.flatMap(({ path, before, after }) => (isPrivate(path) ? [] : [before, after]));
  const contents = await store.read(
    entries.flatMap((entry) => (entry && entry.kind !== 'folder' ? entry.id : [])),
  );
  const files = shown.map((change): FileDiff => {
    const { path, before, after } = change;
    const status = before ? (after ? 'modified' : 'deleted') : 'added';
    const body = isPrivate(path)
      ? { lines: [], note: 'ignored or secret, so not shown' }
      : compare(change, contents);
    return { path, status, ...body };
  });
  return { files, omitted: changes.length - shown.length };
}

function compare({ before, after }: Change, contents: Map<string, Buffer>): Pick<FileDiff, 'lines' | 'note'> {
  if (before?.kind === 'skipped' || after?.kind === 'skipped')
    return { lines: [], note: 'not in the checkpoint' };
  const contentOf = (entry?: Entry) => contents.get(entry?.id ?? '') ?? Buffer.alloc(0);
  const [old, current] = [contentOf(before), contentOf(after)];
  if ([old, current].some((content) => content.includes(0) || !isUtf8(content)))
    return { lines: [], note: 'binary' };
  const patch =
    old.length + current.length > MAX.bytes
      ? undefined
      : structuredPatch('', '', maskSecrets(`${old}`), maskSecrets(`${current}`), '', '', {
          context: 3,
          maxEditLength: MAX.edits,
        });
  if (!patch) return { lines: [], note: 'too large to compare' };
  const lines = patch.hunks.flatMap((hunk) => [
    `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
    ...hunk.lines.map((line) => line.slice(0, MAX.lineChars)),
  ]);
  const notes = [
    before && after && before.permissions !== after.permissions
      ? `mode ${before.permissions.toString(8)} to ${after.permissions.toString(8)}`
      : '',
    lines.length > MAX.lines ? `${lines.length - MAX.lines} more lines` : '',
  ];
  return { lines: lines.slice(0, MAX.lines), note: notes.filter(Boolean).join(', ') || undefined };
}
