import type { Command } from 'commander';
import { reporting } from '../output.ts';
import { withState } from '../state.ts';

export function analyzeCommand(program: Command): void {
  const command = reporting(
    program,
    'analyze <files...>',
    'show what Steersman would have said in recorded runs',
  )
    .option('--run <id>', 'look at this run alone')
    .option('--save', 'keep each run as a session, to open it in the inspector');
  command.action(
    async (files: string[], { save, ...options }: { save?: boolean; json?: boolean; run?: string }) => {
      const { analyzeFiles } = await import('../../analyze/files.ts');
      if (save) await withState(command, ({ store }) => analyzeFiles(files, { ...options, store }));
      else await analyzeFiles(files, options);
    },
  );
}
