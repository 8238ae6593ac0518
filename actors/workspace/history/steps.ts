import { type Change, differs } from '../changes.ts';
import type { ObjectStore } from '../object-store.ts';
import { ancestors } from '../paths.ts';
import { creditedTo, moves, unstashes } from './credit.ts';
import type { LedgerRecord } from './ledger.ts';

/** What one call changed. */
export interface Step {
  changes: Change[];
  /** What else changed while it ran, which may have been the user's doing. */
  doubtful: Change[];
  /** The call took its changes from a stash. */
  unstashed?: boolean;
  /** A file that is new may have been moved in from elsewhere. */
  moved?: boolean;
}

type Before = Extract<LedgerRecord, { type: 'before' }>;
type After = Extract<LedgerRecord, { type: 'after' }>;

/** The agent's changes in these records, oldest first. Whatever changed between them is the user's. */
export async function stepsOf(records: LedgerRecord[], store: ObjectStore): Promise<Step[]> {
  const calls = finishedCalls(records);
  const pairs = calls.map(([before, after]): [string, string] | undefined =>
    'tree' in before && 'tree' in after && before.tree !== after.tree ? [before.tree, after.tree] : undefined,
  );
  const differences = (await store.changesOfEach(pairs.filter((pair) => pair !== undefined))).values();
  return calls.map(([before, after], index) => {
    const seen = pairs[index] ? (differences.next().value ?? []) : editedFiles(before, after);
    const { command } = before;
    if (command === undefined) return { changes: seen, doubtful: [] };
    const isCredited = creditedTo({
      command,
      ms: after.at - before.at,
      named: after.named,
    });
    const files = seen.filter(isCredited);
    const holders = new Set(files.flatMap(({ path }) => ancestors(path)));
    const isFolder = ({ before, after }: Change) => (before ?? after)?.kind === 'folder';
    const credited = new Set([
      ...files,
      ...seen.filter((change) => isFolder(change) && holders.has(change.path)),
    ]);
    return {
      changes: seen.filter((change) => credited.has(change)),
      doubtful: seen.filter((change) => !credited.has(change)),
      unstashed: unstashes(command),
      moved: moves(command),
    };
  });
}

function finishedCalls(records: LedgerRecord[]): [Before, After][] {
  const running = new Map<string, Before>();
  const finished: [Before, After][] = [];
  for (const record of records) {
    if (record.type === 'before') running.set(record.call, record);
    if (record.type !== 'after') continue;
    const before = running.get(record.call);
    if (before) finished.push([before, record]);
    running.delete(record.call);
  }
  return finished;
}

function editedFiles(before: Before, after: After): Change[] {
  if (!('files' in before && 'files' in after)) return [];
  const earlier = new Map(before.files);
  return after.files
    .filter(([path]) => earlier.has(path))
    .map(([path, entry]) => ({ path, before: earlier.get(path) ?? undefined, after: entry ?? undefined }))
    .filter(differs);
}
