import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import type { Command } from 'commander';
import { type Imported, importChains } from '../../../actors/journal/transfer/import.ts';
import { plural } from '../../../machines/quantities.ts';
import { failCheck, report, reporting } from '../output.ts';
import { withState } from '../state.ts';

export function register(program: Command): void {
  const command = reporting(
    program,
    'import [file]',
    'verify and store the sessions of an export (default: from standard input)',
  );
  command.action((file = '-') =>
    withState(command, async ({ store, steersman: { charts } }) => {
      const input = file === '-' ? process.stdin : createReadStream(file);
      const results: Imported[] = [];
      try {
        for await (const result of importChains(store, createInterface({ input, crlfDelay: Infinity }), {
          charts,
        })) {
          results.push(result);
          if (result.problem) failCheck(`Session ${result.id} was not imported: ${result.problem}.`);
        }
      } finally {
        // Also when the input breaks off: what came before it is stored.
        if (results.length > 0) report(command, results, () => results.map(describe).join('\n'));
      }
    }),
  );
}

function describe({ id, added, problem }: Imported): string {
  if (problem) return `${id}: REFUSED`;
  return added > 0
    ? `${id}: verified, ${plural(added, 'entry', 'entries')} added`
    : `${id}: verified, here already`;
}
