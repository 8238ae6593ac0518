import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Steersman } from '../../dist/actors.js';
import { NO_POSTGRES, POSTGRES_BIN, sql, startPostgres } from '../harness/postgres.ts';
import { writersIn } from '../harness/writers.ts';
import { atLeast, atMost, inScratch, measured, median, timed } from './figures.ts';
import { work } from './workload.ts';

const PROCESSES = 8;
const SESSIONS = 1000;
const CALLS_EACH = 4000;
const KILLS = 8;

/** PostgreSQL on loopback, with every commit on disk: the cost of an event, and a fleet in bad weather. */
export default async () => {
  if (!POSTGRES_BIN) return [{ measure: NO_POSTGRES, value: 'skipped' }];
  const postgres = await startPostgres({ durable: true });
  try {
    return await inScratch(async (folder) => [
      ...(await eventCost(postgres, folder)),
      ...(await storm(postgres, folder)),
    ]);
  } finally {
    await postgres.close();
  }
};

/** The stores take turns, so that all meet the same noise. A call is two events. */
async function eventCost(postgres, folder: string) {
  const [stateDir, workspace] = [join(folder, 'state'), join(folder, 'project')];
  const databaseUrl = await postgres.database();
  mkdirSync(workspace);
  const steersmen = [
    new Steersman({ stateDir }, { store: null }),
    new Steersman({ stateDir }),
    new Steersman({ stateDir, databaseUrl }),
  ];
  const sessions = await Promise.all(
    steersmen.map((steersman) => steersman.open({ id: 'one', workspace, host: { name: 'bench' } })),
  );
  const times = sessions.map(() => []);
  for (let from = 0; from < 41 * 48; from += 48) {
    for (const [index, session] of sessions.entries())
      times[index].push((await timed(() => work(session, from, from + 48))) / 0.096);
  }
  for (const steersman of steersmen) await steersman.close();
  const [inMemory, sqlite, remote] = times.map(median);
  const [{ bytes }] = await sql(
    databaseUrl,
    "SELECT pg_total_relation_size('steersman_entries') / count(*) AS bytes FROM steersman_entries",
  );
  return [
    measured('storing an event in SQLite', sqlite - inMemory, 'µs'),
    measured('storing an event in PostgreSQL', remote - inMemory, 'µs'),
    measured('an event on the disk of PostgreSQL', Number(bytes), 'bytes'),
  ];
}

/** Each process is a machine with its own state folder, and a fifth of the sessions are written from two machines. */
async function storm(postgres, folder: string) {
  const databaseUrl = await postgres.database();
  const writers = writersIn(folder);
  const share = SESSIONS / PROCESSES;
  const jobs = Array.from({ length: PROCESSES }, (_, machine) => ({
    settings: { stateDir: join(folder, `machine-${machine}`), databaseUrl },
    sessions: Array.from(
      { length: share + share / 5 },
      (_, index) => `session-${(machine * share + index) % SESSIONS}`,
    ),
    calls: CALLS_EACH,
    lanes: 4,
  }));
  const steersmen = jobs.map(({ settings }) => new Steersman(settings));

  const elapsedMs = await timed(async () => {
    const running = jobs.map(writers.start);
    for (let kill = 0; kill < KILLS; kill++) {
      const machine = kill % PROCESSES;
      await running[machine].speaks();
      await sleep(400);
      await running[machine].kill();
      running[machine] = writers.start(jobs[machine]);
      if (kill === KILLS / 2 - 1) await postgres.stop('SIGQUIT');
      if (kill === KILLS / 2) await postgres.start();
    }
    await Promise.all(running.map(({ ended }) => ended));
    for (const { courier } of steersmen) await courier.deliverNow();
  });

  const { sessions, events, damaged, lost, twice } = await writers.audit(steersmen[0].store);
  for (const steersman of steersmen) await steersman.close();
  return [
    atLeast(
      `${PROCESSES} processes, ${KILLS} kills and a database crash`,
      events / (elapsedMs / 1000),
      'events/s',
      1000,
    ),
    measured('stored', events, 'events'),
    atLeast('valid chains', sessions - damaged, 'sessions', SESSIONS),
    atMost('acknowledged and lost', lost, 'events', 0),
    atMost('stored twice', twice, 'events', 0),
  ];
}
