import type { Command } from 'commander';
import { allChains, findSession } from '../../../actors/journal/find-session.ts';
import { describeDamage, verifyChain } from '../../../actors/journal/read.ts';
import { plural } from '../../../machines/quantities.ts';
import { failCheck, report, reporting } from '../output.ts';
import { withStore } from '../state.ts';

export function register(program: Command): void {
  const command = reporting(program, 'verify [session]', 'check the hash chain of one session, or of all');
  command.action((name?: string) =>
    withStore(command, async (store) => {
      const results: { id: string; ok: boolean; entries: number; head: string }[] = [];
      for (const record of name === undefined ? await allChains(store) : [await findSession(store, name)]) {
        const damage = await verifyChain(store, record);
        results.push({
          id: record.id,
          ok: !damage,
          entries: record.head.seq,
          head: record.head.hash,
          ...(damage && { damage }),
        });
        if (damage) failCheck(describeDamage(record.id, damage));
      }
      const lines = results.map(({ id, ok, entries, head }) =>
        ok
          ? `${id}: verified, ${plural(entries, 'entry', 'entries')}, head ${head.slice(0, 16)}`
          : `${id}: DAMAGED`,
      );
      report(command, results, () => lines.join('\n') || 'There is no session to verify.');
    }),
  );
}
