import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** One measured line of the report. */
export interface Figure {
  measure: string;
  value: string;
  target?: string;
  met?: boolean;
}

export interface BenchOptions {
  /** The folder with the public runs and commands, if one was named. */
  data?: string;
}

export type Suite = (options: BenchOptions) => Promise<Figure[]>;

const shown = (value: number, unit: string) =>
  `${Number(value.toPrecision(3)).toLocaleString('en')}${/^[×%]/.test(unit) ? '' : ' '}${unit}`;

export const measured = (measure: string, value: number, unit: string): Figure => ({
  measure,
  value: shown(value, unit),
});

export const atMost = (measure: string, value: number, unit: string, limit: number): Figure => ({
  ...measured(measure, value, unit),
  target: `≤ ${shown(limit, unit)}`,
  met: value <= limit,
});

export const atLeast = (measure: string, value: number, unit: string, limit: number): Figure => ({
  ...measured(measure, value, unit),
  target: `≥ ${shown(limit, unit)}`,
  met: value >= limit,
});

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** How long `work` takes, in milliseconds. */
export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median of several timings, in milliseconds. */
export async function typical(rounds: number, work: () => unknown): Promise<number> {
  const times = [];
  for (let round = 0; round < rounds; round++) times.push(await timed(work));
  return median(times);
}

/** Runs `work` with a throwaway folder. */
export async function inScratch<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'steersman-bench-')));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
