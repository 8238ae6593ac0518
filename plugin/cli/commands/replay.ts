import type { Command } from 'commander';
import { replay } from '../../../actors/journal/replay.ts';
import { wholeNumber } from '../options.ts';
import { reporting } from '../output.ts';
import { withSession } from '../state.ts';
import { reportState } from './status.ts';

export function register(program: Command): void {
  const command = reporting(
    program,
    'replay <session>',
    "rebuild the machines' state from the journal alone",
  );
  command
    .option('--to <seq>', 'stop after this entry', wholeNumber)
    .action((name: string, { to }: { to?: number }) =>
      withSession(command, name, async ({ store, record, steersman: { charts } }) => {
        if (to !== undefined && (to < 1 || to > record.head.seq)) {
          throw new Error(`Expected --to from 1 to ${record.head.seq}, but got ${to}.`);
        }
        const replayed = await replay(store, record, { charts, to });
        reportState(command, record.id, replayed, { snapshot: replayed.supervisor?.persist() });
      }),
    );
}
