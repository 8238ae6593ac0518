import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { replay, restore } from '../../../actors/journal/replay.ts';
import { Steersman } from '../../../actors/session/steersman.ts';
import { defineCharts, Supervisor } from '../../../actors/supervisor/supervisor.ts';
import { concerns } from '../../../machines/concerns.ts';
import { editJournal, journalOf, makePlace } from '../../harness/place.ts';
import { anyEvent, anySettings, sessionInfo } from '../../machines/events.ts';
import { openAgent } from '../fixture.ts';

const asJson = (supervisor) => JSON.parse(JSON.stringify(supervisor.persist()));

describe('state is a fold of the journal', () => {
  it('is the same live, replayed, and restored from any snapshot', async () => {
    const place = makePlace();
    let sessions = 0;
    const property = fc.asyncProperty(
      anySettings,
      fc.array(anyEvent, { maxLength: 120, size: 'max' }),
      fc.nat(),
      async (settings, events, cut) => {
        let time = 0;
        const now = () => {
          time += 7000;
          return time;
        };
        const steersman = new Steersman({ ...settings, stateDir: place.stateDir }, { now });
        const { store, charts } = steersman;
        const id = `session-${++sessions}`;
        const session = await steersman.open({ id, workspace: place.workspace, host: { name: 'test' } });
        for (const [index, event] of events.entries()) {
          await session.record(event);
          if (index === cut % events.length) await session.recorder.flush();
        }
        const live = asJson(session.supervisor);
        const record = await store.session(id);
        expect(asJson((await replay(store, record, { charts })).supervisor)).toEqual(live);
        expect(asJson((await restore(store, record, { charts })).supervisor)).toEqual(live);

        let hopping = new Supervisor(session.info, { charts });
        for (const event of (await journalOf(place, id)).events) {
          hopping.send(event);
          hopping = new Supervisor(session.info, { charts }, asJson(hopping));
        }
        expect(asJson(hopping)).toEqual(live);
        await steersman.close();
      },
    );
    await fc.assert(property, { seed: 2027, numRuns: 50 });
  });

  it('is the same whether or not machines are spared the events that they ignore', () => {
    const hearingAll = defineCharts(concerns.map(({ ignores: _, ...concern }) => concern));
    const property = fc.property(
      anySettings,
      fc.array(anyEvent, { maxLength: 80, size: 'max' }),
      (settings, events) => {
        const session = sessionInfo(settings);
        const [spared, told] = [defineCharts(), hearingAll].map(
          (charts) => new Supervisor(session, { charts }),
        );
        for (const event of [{ type: 'session.started', session }, ...events]) {
          for (const supervisor of [spared, told]) supervisor.send({ ...event, at: 0 });
        }
        expect(asJson(spared)).toEqual(asJson(told));
      },
    );
    fc.assert(property, { seed: 2027, numRuns: 300 });
  });

  it.each([
    ['missing', 'DELETE FROM snapshots'],
    ['unreadable', "UPDATE snapshots SET state = '{'"],
    ['altered', "UPDATE snapshots SET state = replace(state, 'editing', 'verifying')"],
    ['from other charts', "UPDATE snapshots SET version = 'old'"],
  ])('is rebuilt when the snapshot is %s', async (_, sql) => {
    const agent = await openAgent();
    await agent.claim('add subtracts');
    await agent.steersman.close();
    editJournal(agent.place, sql);
    const resumed = await openAgent({ place: agent.place });
    expect([resumed.state(), resumed.warnings]).toEqual(['editing', []]);
  });

  it('gives a machine that was added later the whole history', async () => {
    const fewer = concerns.filter(({ id }) => id !== 'gear');
    const agent = await openAgent({ settings: {}, options: { concerns: fewer } });
    await agent.bash('exit 3');
    await agent.steersman.close();
    const { store } = agent.steersman;
    const { supervisor } = await restore(store, await store.session('one'), { charts: defineCharts() });
    expect(asJson(supervisor).children.gear.snapshot.context.signal.failures).toBe(1);
  });
});
