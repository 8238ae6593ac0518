import type { Store } from '../../actors/journal/store.ts';
import type { Happening } from './run.ts';
import { type Analysis, beginRun, type RunAnalysis } from './run-analysis.ts';
import type { ThreadPool } from './threads.ts';

export interface AnalyzeOptions {
  /** Where to save each run as a session. */
  store?: Store;
  /** The id of the only run to look at. */
  only?: string;
  /** How many threads may share the runs of a long file, this one included. */
  threads?: number;
}

/** Other threads are worth starting once there have been this many runs. */
const RUNS_ALONE = 50;
/** How many runs may wait for an earlier one, to be given in order. */
const MAX_WAITING = 256;

/** Runs recorded happenings through the machines, and gives each run's findings in the order of the runs. */
export async function* analyze(
  batches: AsyncIterable<Happening[]>,
  { store, only, threads = 1 }: AnalyzeOptions = {},
): AsyncGenerator<Analysis> {
  const waiting: Promise<Analysis>[] = [];
  let current: RunAnalysis | undefined;
  let pool: ThreadPool | undefined;
  let runs = 0;
  const enqueue = (analysis: Promise<Analysis>) => {
    // A failure is thrown when its turn comes, and must not count as unhandled before.
    analysis.catch(() => {});
    waiting.push(analysis);
  };

  try {
    for await (const batch of batches) {
      const [first] = batch;
      if (first?.type === 'run') {
        if (current) enqueue(current.conclude());
        current = undefined;
        while (waiting.length > (pool ? MAX_WAITING : 0)) yield* waiting.splice(0, 1);
        if (only !== undefined && only !== first.id) continue;

        const mayShare = first.whole && !store && threads > 1 && ++runs > RUNS_ALONE;
        if (mayShare) pool ??= new (await import('./threads.ts')).ThreadPool(threads - 1);
        if (mayShare && pool?.hasRoom) enqueue(pool.analyze(first, batch));
        else current = await beginRun(first, store);
      }
      await current?.play(batch);
    }
    if (current) enqueue(current.conclude());
    yield* waiting;
  } finally {
    await pool?.close();
  }
}
