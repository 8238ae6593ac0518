import type { Command } from 'commander';
import { analyzeFiles } from '../../analyze/files.ts';
import { reporting } from '../output.ts';
import { withStore } from '../state.ts';

export function register(program: Command): void {
  const command = reporting(
    program,
    'analyze <files...>',
    'show what Steersman would have said in recorded runs',
  )
    .option('--run <id>', 'look at this run alone')
    .option('--save', 'keep each run as a session, to open it in the inspector');
  command.action(
    async (files: string[], { save, ...options }: { save?: boolean; json?: boolean; run?: string }) => {
      if (save) await withStore(command, (store) => analyzeFiles(files, { ...options, store }));
      else await analyzeFiles(files, options);
    },
  );
}
