import { describe, expect, it } from 'vitest';
import { createMachine } from 'xstate';
import { concerns } from '../../../machines/concerns.ts';
import { editJournal, journalOf, makePlace } from '../../harness/place.ts';
import { openAgent } from '../fixture.ts';

const thrower = {
  id: 'thrower',
  version: 1,
  machine: createMachine({
    on: {
      'call.finished': {
        actions: () => {
          throw new Error('Boom');
        },
      },
    },
  }),
  report: () => '',
};

describe('a machine that throws', () => {
  it('is reported once, and the others go on', async () => {
    const agent = await openAgent({ settings: {}, options: { concerns: [...concerns, thrower] } });
    for (const code of [1, 2, 3]) expect((await agent.bash(`exit ${code}`)).decision).toBe('allow');
    expect(agent.warnings).toEqual([expect.stringMatching(/thrower machine threw: Error: Boom/)]);
    expect(await agent.session.beforeStep()).toContain('3 calls in a row have failed');
  });

  it('makes strict mode refuse changes, but not reads or the stop', async () => {
    const agent = await openAgent({ options: { concerns: [...concerns, thrower] } });
    await agent.claim('add subtracts');
    await agent.bash('ls');
    expect((await agent.write('a.js', '')).reason).toContain('Boom');
    expect((await agent.bash('cat add.js')).decision).toBe('allow');
  });
});

describe('a damaged journal', () => {
  it('is named with its position on resume, is not written to, and touches no other session', async () => {
    const place = makePlace();
    for (const id of ['one', 'two']) {
      const agent = await openAgent({ place, id, settings: {} });
      await agent.bash('ls');
      await agent.steersman.close();
    }
    editJournal(place, "DELETE FROM entries WHERE session = 'one' AND seq = 3");

    const [one, two] = [
      await openAgent({ place, settings: {} }),
      await openAgent({ place, id: 'two', settings: {} }),
    ];
    for (const agent of [one, two]) expect((await agent.bash('ls')).decision).toBe('allow');
    expect(one.warnings).toEqual([expect.stringContaining('damaged at entry 3')]);
    expect((await one.steersman.store.session('one')).head.seq).toBe(3);
    expect(two.warnings).toEqual([]);
    expect((await journalOf(place, 'two')).of('call.finished')).toHaveLength(2);
  });
});

describe('an effect that a crash cut short', () => {
  it('is recorded as interrupted on resume, and not run again', async () => {
    const place = makePlace();
    await new Promise((started) => {
      const runCommand = () => new Promise(() => started(undefined));
      openAgent({ place, host: { runCommand } }).then(async (agent) => {
        await agent.claim('add subtracts');
        agent.verify();
      });
    });

    const resumed = await openAgent({ place });
    expect(await resumed.session.beforeStep()).toContain('interrupted');
    expect(resumed.ran).toEqual([]);
    expect(resumed.state()).toBe('editing');
  });
});

describe('sessions', () => {
  it('share no state', async () => {
    const one = await openAgent();
    const two = await one.steersman.open({
      id: 'two',
      workspace: one.place.workspace,
      host: { name: 'test' },
    });
    await one.claim('add subtracts');
    expect([one.state(), two.status().state]).toEqual(['editing', 'awaitingClaim']);
  });

  it('keep the settings that they started with', async () => {
    const first = await openAgent();
    await first.steersman.close();
    const resumed = await openAgent({ place: first.place, settings: { mode: 'observe' } });
    expect((await resumed.write('a.js', '')).decision).toBe('deny');
  });
});
