import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import Database from 'libsql';
import { describe, expect, it } from 'vitest';
import { brokenInvariant } from '../../../../actors/session/invariants.ts';
import { Steersman } from '../../../../actors/session/steersman.ts';
import { editJournal, makePlace } from '../../../harness/place.ts';
import { openAgent } from '../../fixture.ts';
import { promptsOf, storeFor } from '../fixture.ts';

describe('a locked store', () => {
  it('holds up one event, is reported once, and gets everything when it is free', async () => {
    const agent = await openAgent();
    await agent.claim('add subtracts');
    const other = new Database(join(agent.place.stateDir, 'journal.db'));
    other.exec('BEGIN IMMEDIATE');
    for (const text of ['a', 'b']) await agent.session.userPrompted(text);
    expect(agent.warnings).toEqual([expect.stringContaining('database is locked')]);

    const hook = await openAgent({ place: agent.place, open: { shared: true } });
    await hook.session.userPrompted('c');
    expect([hook.state(), hook.warnings]).toEqual(['editing', []]);

    other.exec('COMMIT');
    await agent.session.turnEnded();
    expect(await promptsOf(storeFor(agent.place))).toEqual(['a', 'b', 'c']);
    expect(await brokenInvariant(agent.session, agent.steersman.store)).toBeUndefined();
  });
});

describe('a state folder that cannot be written', () => {
  it('leaves the events in memory, says so, and stores them when it can', async () => {
    const place = makePlace();
    writeFileSync(place.stateDir, '');
    const agent = await openAgent({ place, settings: {} });
    for (const text of ['a', 'b']) await agent.session.userPrompted(text);
    expect((await agent.bash('ls')).decision).toBe('allow');
    expect(agent.warnings).toEqual([expect.stringMatching(/cannot be written.*wait in memory/)]);

    rmSync(place.stateDir);
    await agent.steersman.courier.deliverNow();
    expect(await promptsOf(storeFor(place))).toEqual(['a', 'b']);
  });
});

describe('a file that is no database', () => {
  it('is named in the warning', async () => {
    const place = makePlace({});
    mkdirSync(place.stateDir);
    writeFileSync(join(place.stateDir, 'journal.db'), 'not a database\n'.repeat(99));
    const agent = await openAgent({ place, settings: {} });
    await agent.session.userPrompted('a');
    expect(agent.warnings).toEqual([expect.stringMatching(/journal\.db: file is not a database/)]);
  });
});

describe('entries beyond the head', () => {
  it('stop that journal, and no other', async () => {
    const one = await openAgent({ settings: {} });
    const two = await one.steersman.open({
      id: 'two',
      workspace: one.place.workspace,
      host: one.session.host,
    });
    editJournal(one.place, "INSERT INTO entries VALUES ('one', 2, 'h', '{}', NULL)");
    for (const session of [one.session, two]) await session.userPrompted('a');
    expect(one.warnings).toEqual([expect.stringContaining('beyond its recorded head')]);
    expect(await promptsOf(one.steersman.store, 'two')).toEqual(['a']);
  });
});

describe('a store that fails at random', () => {
  it('ends with each acknowledged event once, and each writer’s in order', async () => {
    const { stateDir, workspace } = makePlace({});
    const steps = fc.array(fc.record({ writer: fc.nat(2), killed: fc.boolean() }), {
      minLength: 5,
      maxLength: 20,
    });
    const faults = fc.infiniteStream(fc.constantFrom('none', 'none', 'none', 'before', 'after'));
    let runs = 0;
    const property = fc.asyncProperty(steps, faults, async (script, stream) => {
      const settings = { stateDir: join(stateDir, `${++runs}`) };
      const store = storeFor(settings);
      let isFailing = true;
      const flaky = new Proxy(store, {
        get(target, name) {
          if (typeof target[name] !== 'function') return target[name];
          if (name === 'conceal' || name === 'close') return target[name].bind(target);
          return async (...args) => {
            const fault = isFailing ? stream.next().value : 'none';
            const result = fault === 'before' || (await target[name](...args));
            if (fault !== 'none') throw new Error('The line dropped.');
            return result;
          };
        },
      });
      const all = [];
      const running = [];
      for (const [count, { writer, killed }] of script.entries()) {
        running[writer] ??= new Steersman(settings, { store: flaky });
        if (!all.includes(running[writer])) all.push(running[writer]);
        const session = await running[writer].open({
          id: 'one',
          workspace,
          host: { name: 'test' },
          shared: true,
        });
        await session.userPrompted(`${all.indexOf(running[writer])} ${count}`);
        if (killed) running[writer] = undefined;
      }
      isFailing = false;
      await all[0].courier.deliverNow();
      const stored = (await promptsOf(store)).map((text) => text.split(' ').map(Number));
      for (const steersman of all) await steersman.close();

      expect(stored.map(([, count]) => count).sort((a, b) => a - b)).toEqual([...script.keys()]);
      const byWriter = stored.toSorted(([a], [b]) => a - b);
      expect(byWriter).toEqual(stored.toSorted(([a, first], [b, second]) => a - b || first - second));
    });
    await fc.assert(property, { seed: 2027, numRuns: 40 });
  });
});
