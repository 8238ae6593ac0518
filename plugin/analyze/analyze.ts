import { Courier } from '../../actors/journal/outage/courier.ts';
import { Recorder } from '../../actors/journal/recorder.ts';
import type { Store } from '../../actors/journal/store.ts';
import { defineCharts } from '../../actors/supervisor/supervisor.ts';
import { parseSettings } from '../../machines/settings/settings.ts';
import type { Finding } from './findings.ts';
import { Playback } from './playback.ts';
import type { Happening } from './run.ts';

/** What the machines made of one run. */
export interface Analysis {
  id: string;
  steps: number;
  findings: Finding[];
  /** The session as which it was saved. */
  session?: string;
}

export interface AnalyzeOptions {
  /** Where to save each run as a session. */
  store?: Store;
  /** The id of the only run to look at. */
  only?: string;
}

type RunStart = Extract<Happening, { type: 'run' }>;

/** Runs recorded happenings through the machines of a live session, and gives each run's findings as it ends. */
export async function* analyze(
  batches: AsyncIterable<Happening[]> | Iterable<Happening[]>,
  { store, only }: AnalyzeOptions = {},
): AsyncGenerator<Analysis> {
  const charts = defineCharts();
  const courier = store && new Courier(store, charts);
  const settings = parseSettings({ mode: 'observe' });
  let current: { id: string; playback: Playback } | undefined;

  async function begin(run: RunStart) {
    const { host, workspace = '' } = run;
    const session = { id: await freeSessionId(run, store), host, workspace, settings, recorded: true };
    const recorder = new Recorder(session, { courier, charts, now: Date.now });
    await recorder.transact((record) => record({ type: 'session.started', session }));
    return { id: run.id, playback: new Playback(recorder) };
  }

  for await (const batch of batches) {
    const [first] = batch;
    if (first?.type === 'run') {
      if (current) yield await conclude(current.id, current.playback, store);
      current = only === undefined || only === first.id ? await begin(first) : undefined;
    }
    const playback = current?.playback;
    await playback?.recorder.transact((record) => {
      for (const happening of batch) playback.play(happening, record);
    });
  }
  if (current) yield await conclude(current.id, current.playback, store);
}

async function conclude(
  id: string,
  { recorder, steps, findings }: Playback,
  store?: Store,
): Promise<Analysis> {
  await recorder.flush();
  const { broken, session } = recorder.supervisor.context;
  const [fault = recorder.trouble] = Object.values(broken);
  if (fault) throw new Error(`Run ${id} could not be analyzed. ${fault}`);
  return { id, steps, findings: findings.all, ...(store && { session: session.id }) };
}

/** A host may resume a session under its own id, and must not then find this journal. */
async function freeSessionId({ id, host }: RunStart, store?: Store): Promise<string> {
  const base = host === 'recording' ? id : `analyzed-${id}`;
  for (let copy = 1; ; copy++) {
    const candidate = copy === 1 ? base : `${base}-${copy}`;
    if (!(await store?.session(candidate))) return candidate;
  }
}
