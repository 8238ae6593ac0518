import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import type { Store } from '../../actors/journal/store.ts';
import { EXIT_BAD_INPUT } from '../cli/output.ts';
import { printable, warn } from '../terminal.ts';
import { analyze } from './analyze.ts';
import { describeAnalysis, Totals } from './report.ts';
import { readTranscript } from './transcript.ts';

export interface Options {
  json?: boolean;
  run?: string;
  store?: Store;
}

const MAX_THREADS = 4;

/** Prints each run's findings as it ends. Input that cannot be read is reported, and sets the exit code. */
export async function analyzeFiles(files: string[], { json, run, store }: Options): Promise<void> {
  const threads = Math.min(availableParallelism(), MAX_THREADS);
  const totals = new Totals();
  const status = new StatusLine();
  const onProblem = (message: string) => {
    status.clear();
    warn(message);
    process.exitCode = EXIT_BAD_INPUT;
  };
  for (const [index, file] of files.entries()) {
    const onProgress = (share: number) =>
      status.show(
        `Analyzing file ${index + 1} of ${files.length}: ${Math.floor(share * 100)}%, ${totals.runs} runs`,
      );
    for await (const analysis of analyze(readTranscript(file, { onProblem, onProgress }), {
      store,
      only: run,
      threads,
    })) {
      totals.add(analysis);
      if (!json && !store && analysis.findings.length === 0) continue;
      status.clear();
      await print(json ? JSON.stringify(analysis) : printable(describeAnalysis(analysis)));
    }
  }
  status.clear();
  if (totals.runs === 0 && run !== undefined) onProblem(`There is no run with the id ${run}.`);
  if (json || (totals.runs === 0 && process.exitCode)) return;
  await print(totals.describe());
  if (store && totals.runs > 0) await print('Open the saved runs with "steersman inspect".');
}

/** Waits for a slow reader, so that output never piles up in memory. */
async function print(text: string): Promise<void> {
  if (!process.stdout.write(`${text}\n`)) await once(process.stdout, 'drain');
}

/** One line on a terminal's stderr, which is written over. */
class StatusLine {
  #shown = '';

  show(text: string): void {
    if (!process.stderr.isTTY || text === this.#shown) return;
    process.stderr.cursorTo(0);
    process.stderr.write(text);
    process.stderr.clearLine(1);
    this.#shown = text;
  }

  clear(): void {
    this.show('');
  }
}
