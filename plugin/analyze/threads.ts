import { Tinypool } from 'tinypool';
import type { Happening } from './run.ts';
import { type Analysis, beginRun, type RunStart } from './run-analysis.ts';

/** A thread holds several runs, so that it has work while the main one is too busy to hand out more. */
const RUNS_PER_THREAD = 12;

/** Threads that take whole runs off the main one. */
export class ThreadPool {
  readonly #pool: Tinypool;
  #room: number;

  constructor(threads: number) {
    this.#room = threads * RUNS_PER_THREAD;
    this.#pool = new Tinypool({
      filename: import.meta.url,
      name: 'analyzeWhole',
      minThreads: threads,
      maxThreads: threads,
      concurrentTasksPerWorker: RUNS_PER_THREAD,
    });
  }

  get hasRoom(): boolean {
    return this.#room > 0;
  }

  analyze(start: RunStart, batch: Happening[]): Promise<Analysis> {
    this.#room--;
    return this.#pool.run({ start, batch }).finally(() => this.#room++);
  }

  close(): Promise<void> {
    return this.#pool.destroy();
  }
}

/** What each thread runs. It finds this function by name, so the build makes this module an entry of its own. */
export async function analyzeWhole({
  start,
  batch,
}: {
  start: RunStart;
  batch: Happening[];
}): Promise<Analysis> {
  const run = await beginRun(start);
  await run.play(batch);
  return run.conclude();
}
