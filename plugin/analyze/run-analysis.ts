import { Courier } from '../../actors/journal/outage/courier.ts';
import { type RecordEvent, Recorder } from '../../actors/journal/recorder.ts';
import type { Store } from '../../actors/journal/store.ts';
import { defineCharts, type Supervisor } from '../../actors/supervisor/supervisor.ts';
import type { EventBody } from '../../machines/events.ts';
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

/** A run that is being analyzed. */
export interface RunAnalysis {
  play(batch: Happening[]): Promise<void>;
  conclude(): Promise<Analysis>;
}

export type RunStart = Extract<Happening, { type: 'run' }>;

const charts = defineCharts();
const settings = parseSettings({ mode: 'observe' });

/** Starts the machines of a live session for one run. With a store, the run is saved there as that session. */
export async function beginRun(run: RunStart, store?: Store): Promise<RunAnalysis> {
  const { id, host, workspace = '' } = run;
  const session = { id: await freeSessionId(run, store), host, workspace, settings, recorded: true };
  const recorder = new Recorder(session, {
    courier: store && new Courier(store, charts),
    charts,
    now: Date.now,
  });
  await recorder.transact((record) => record({ type: 'session.started', session }));
  const playback = new Playback(recorder.supervisor);
  return {
    async play(batch) {
      const playAll = (record: RecordEvent) => {
        for (const happening of batch) playback.play(happening, record);
      };
      return store ? recorder.transact(playAll) : playAll(unjournalled(recorder.supervisor));
    },
    async conclude() {
      await recorder.flush();
      const [fault = recorder.trouble] = Object.values(recorder.supervisor.errors);
      if (fault) throw new Error(`Run ${id} could not be analyzed. ${fault}`);
      return {
        id,
        steps: playback.steps,
        findings: playback.findings.all,
        ...(store && { session: session.id }),
      };
    },
  };
}

/** Sends events straight to the machines. Masking all of each is a tenth of the work, and only what is quoted needs it. */
const unjournalled =
  (supervisor: Supervisor): RecordEvent =>
  (event) => {
    for (let next: EventBody | undefined = event; next; next = supervisor.followUp())
      supervisor.send({ ...next, at: 0 });
  };

/** A host may resume a session under its own id, and must not then find this journal. */
async function freeSessionId({ id, host }: RunStart, store?: Store): Promise<string> {
  const base = host === 'recording' ? id : `analyzed-${id}`;
  for (let copy = 1; ; copy++) {
    const candidate = copy === 1 ? base : `${base}-${copy}`;
    if (!(await store?.session(candidate))) return candidate;
  }
}
