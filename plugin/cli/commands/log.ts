import type { Command } from 'commander';
import { findSession } from '../../../actors/journal/find-session.ts';
import { describeDamage, type Entry, parseEntry, walkChain } from '../../../actors/journal/read.ts';
import { headline } from '../../../machines/headline.ts';
import { failCheck, report, reporting, timestamp } from '../output.ts';
import { withStore } from '../state.ts';

export function register(program: Command): void {
  const command = reporting(program, 'log <session>', "show a session's journal, one entry a line");
  command.action((name: string) =>
    withStore(command, async (store) => {
      const record = await findSession(store, name);
      const width = String(record.head.seq).length;
      const line = ({ seq, event }: Entry) =>
        `${String(seq).padStart(width)}  ${timestamp(event.at)}  ${event.type.padEnd(22)}  ${headline(event)}`.trimEnd();
      const damage = await walkChain(store, record, (stored) => {
        const entry = parseEntry(stored);
        report(command, entry, () => line(entry));
      });
      if (damage) failCheck(describeDamage(record.id, damage));
    }),
  );
}
