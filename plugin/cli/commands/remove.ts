import type { Command } from 'commander';
import { findSession } from '../../../actors/journal/find-session.ts';
import { removeSession } from '../../../actors/journal/remove.ts';
import type { Removal } from '../../../actors/journal/store.ts';
import { plural } from '../../../machines/quantities.ts';
import { report, reporting, table, timestamp } from '../output.ts';
import { withStore } from '../state.ts';

const HEADER = ['SESSION', 'REMOVED', 'BY', 'EVENTS', 'HEAD'];

export function register(program: Command): void {
  const remove = reporting(
    program,
    'remove <session>',
    'remove a whole old session for good, and leave a record of that',
  );
  remove.option('--force', 'even if it was active within the last hour');
  remove.action((name: string, options: { force?: boolean }) =>
    withStore(remove, async (store) => {
      const record = await findSession(store, name);
      const removal = await removeSession(store, record, options);
      const text = `${record.id}: removed, with its ${plural(record.head.seq, 'entry', 'entries')}. \`steersman removals\` shows the record.`;
      report(remove, removal, () => text);
    }),
  );

  const list = reporting(program, 'removals', 'list the sessions that people have removed');
  list.action(() =>
    withStore(list, async (store) => {
      const removals = await store.removals();
      report(list, removals, () =>
        removals.length > 0 ? table([HEADER, ...removals.map(toRow)]) : 'No session has been removed.',
      );
    }),
  );
}

function toRow({ id, removedAt, by, head }: Removal): string[] {
  return [id, timestamp(removedAt), by, `${head.seq}`, head.hash.slice(0, 16)];
}
