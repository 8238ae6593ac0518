import type { Command } from 'commander';
import { describeDamage, verifyChain } from '../../../actors/journal/read.ts';
import { type Replayed, restore } from '../../../actors/journal/replay.ts';
import { describeStatus, statusOf } from '../../../actors/supervisor/status.ts';
import { failCheck, report, reporting } from '../output.ts';
import { withSession } from '../state.ts';

export function register(program: Command): void {
  const command = reporting(program, 'status <session>', 'show where a session stands, and why');
  command.action((name: string) =>
    withSession(command, name, async ({ store, record, steersman: { charts } }) => {
      const damage = await verifyChain(store, record);
      const restored = await restore(store, record, { charts, to: damage && damage.seq - 1 });
      reportState(command, record.id, { ...restored, damage });
    }),
  );
}

/** Prints the state that a journal leads to, as far as it is sound. */
export function reportState(
  command: Command,
  id: string,
  { supervisor, head, damage }: Replayed,
  more?: object,
): void {
  if (supervisor) {
    const status = statusOf(supervisor);
    report(
      command,
      { ...status, seq: head.seq, damage, ...more },
      () => `${describeStatus(status)}\nAs of entry ${head.seq}.`,
    );
  }
  if (damage) failCheck(describeDamage(id, damage));
}
