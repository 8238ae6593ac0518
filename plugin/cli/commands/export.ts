import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import type { Command } from 'commander';
import { describeDamage, verifyChain } from '../../../actors/journal/read.ts';
import { failCheck, report, reporting } from '../output.ts';
import { withSession } from '../state.ts';

export function exportCommand(program: Command): void {
  const command = reporting(
    program,
    'export <session>',
    'write a session as one self-contained, read-only page',
  );
  command.requiredOption('--html <file>', 'the page to write');
  command.action((name: string, { html }: { html: string }) =>
    withSession(command, name, async ({ steersman, store, record }) => {
      const { exportPage } = await import('../../../inspector/server/export.ts');
      const page = await exportPage(steersman, record.id);
      const file = resolve(html);
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, page, { mode: 0o600 });
      const damage = await verifyChain(store, record);
      report(command, { id: record.id, file, damage }, () => file);
      if (damage) failCheck(`${describeDamage(record.id, damage)} The page shows what can be read.`);
    }),
  );
}
