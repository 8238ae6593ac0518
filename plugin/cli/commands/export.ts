import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { describeDamage, verifyChain } from '../../../actors/journal/read.ts';
import { failCheck, report, reporting } from '../output.ts';
import { withSession } from '../state.ts';
import { exportLines } from './export-lines.ts';

export function register(program: Command): void {
  const command = reporting(
    program,
    'export [session]',
    'write a session, or all of them, as JSON Lines; or one as a self-contained, read-only page',
  );
  command.option('--jsonl <file>', 'the file to write (default: standard output)');
  command.addOption(new Option('--html <file>', 'the page to write').conflicts('jsonl'));
  command.action((name: string | undefined, { html, jsonl }: { html?: string; jsonl?: string }) => {
    if (html === undefined) return exportLines(command, name, jsonl);
    if (name === undefined) throw new Error('A page shows one session: name it, or say "last".');
    return withSession(command, name, async ({ steersman, store, record }) => {
      const { exportPage } = await import('../../../inspector/server/export.ts');
      const page = await exportPage(steersman, record.id);
      const file = resolve(html);
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, page, { mode: 0o600 });
      const damage = await verifyChain(store, record);
      report(command, { id: record.id, file, damage }, () => file);
      if (damage) failCheck(`${describeDamage(record.id, damage)} The page shows what can be read.`);
    });
  });
}
