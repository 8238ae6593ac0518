import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Steersman } from '../../../actors/session/steersman.ts';
import { makePlace } from '../../harness/place.ts';
import { describeWithPostgres } from '../../harness/with-postgres.ts';
import { writersIn } from '../../harness/writers.ts';
import { storeFor } from './fixture.ts';

const SOUND = { damaged: 0, lost: 0, twice: 0 };

/** Starts `count` writers, three at a time, and kills each a seeded random time after its first event. */
async function killWriters(writers, count, job) {
  const delays = fc.sample(fc.integer({ min: 0, max: 15 }), { seed: 2027, numRuns: count });
  const lane = async () => {
    while (delays.length > 0) {
      const delay = delays.pop();
      const writer = writers.start(job);
      await writer.speaks();
      await sleep(delay);
      expect(await writer.kill()).toMatchObject({ exitCode: null });
    }
  };
  await Promise.all([lane(), lane(), lane()]);
}

async function deliver({ stateDir, databaseUrl }) {
  const steersman = new Steersman({ stateDir, databaseUrl });
  await steersman.courier.deliverNow();
  await steersman.close();
}

async function race(writers, job) {
  const crowd = Array.from({ length: 8 }, () => writers.start({ ...job, calls: 20, waitForStart: true }));
  await Promise.all(crowd.map((writer) => writer.speaks()));
  for (const writer of crowd) writer.go();
  return Promise.all(crowd.map(({ ended }) => ended));
}

describe('processes that share SQLite', () => {
  it('race on a brand-new file, and keep one chain', { repeats: 2 }, async () => {
    const place = makePlace({});
    const writers = writersIn(place.root);
    const ends = await race(writers, { settings: { stateDir: place.stateDir }, sessions: ['one'] });
    expect(ends).toEqual(Array(8).fill({ exitCode: 0, stderr: '' }));
    expect(await writers.audit(storeFor(place))).toEqual({
      ...SOUND,
      sessions: 1,
      events: 321,
      acknowledged: 320,
    });
  });

  it('lose no acknowledged event in 200 kills', { timeout: 300_000 }, async () => {
    const place = makePlace({});
    const writers = writersIn(place.root);
    const job = { settings: { stateDir: place.stateDir }, sessions: ['a', 'b', 'c'] };
    // Writers that end by themselves leave bytecode, from which the others start sooner.
    for (const calls of [3, 3]) await writers.start({ ...job, calls }).ended;
    await killWriters(writers, 200, job);
    await deliver(place);
    const audit = await writers.audit(storeFor(place));
    expect(audit).toMatchObject(SOUND);
    expect(audit.acknowledged).toBeGreaterThanOrEqual(212);
  });

  it('go on when no file can grow, say so once, and leave a sound journal', async () => {
    const place = makePlace({});
    const writers = writersIn(place.root);
    const job = { settings: { stateDir: place.stateDir }, sessions: ['one'] };
    const { exitCode, stderr } = await writers.start({ ...job, calls: 200, fileLimitKb: 200 }).ended;
    expect([exitCode, writers.acknowledged().length]).toEqual([0, 400]);
    expect(stderr.match(/The journal cannot be written/g)).toHaveLength(1);
    expect(await writers.start({ ...job, calls: 1 }).ended).toEqual({ exitCode: 0, stderr: '' });
    expect(await writers.audit(storeFor(place))).toMatchObject({ damaged: 0, twice: 0 });
  });
});

describeWithPostgres('processes that share PostgreSQL', (postgres) => {
  it('race on an empty database, and keep one chain', async () => {
    const place = makePlace({});
    const settings = { stateDir: place.stateDir, databaseUrl: await postgres.database() };
    const writers = writersIn(place.root);
    expect(await race(writers, { settings, sessions: ['one'] })).toEqual(
      Array(8).fill({ exitCode: 0, stderr: '' }),
    );
    expect(await writers.audit(storeFor(settings))).toEqual({
      ...SOUND,
      sessions: 1,
      events: 321,
      acknowledged: 320,
    });
  });

  it('lose no acknowledged event when killed before, during and after an outage', async () => {
    const place = makePlace({});
    const databaseUrl = await postgres.database();
    const job = { settings: { stateDir: place.stateDir, databaseUrl }, sessions: ['a', 'b', 'c'], lanes: 3 };
    const writers = writersIn(place.root);
    await killWriters(writers, 8, job);
    await postgres.stop('SIGQUIT');
    const before = writers.acknowledged().length;
    await killWriters(writers, 12, job);
    expect(writers.acknowledged().length).toBeGreaterThan(before);
    await postgres.start();
    await killWriters(writers, 8, job);

    await deliver(job.settings);
    expect(await writers.audit(storeFor({ databaseUrl }))).toMatchObject(SOUND);
  });
});
