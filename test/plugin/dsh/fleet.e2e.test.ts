import { expect, it } from 'vitest';
import { eventsOf, storeFor } from '../../actors/journal/fixture.ts';
import { runHarness } from '../../harness/harness.ts';
import { bash, claim, edit, read, verify } from '../../harness/model.ts';
import { makePlace } from '../../harness/place.ts';
import { PASSWORD } from '../../harness/postgres.ts';
import { describeWithPostgres } from '../../harness/with-postgres.ts';

describeWithPostgres('dsh on PostgreSQL', (postgres) => {
  async function journalIn(databaseUrl) {
    const store = storeFor({ databaseUrl });
    const [{ id }] = await store.sessions();
    return eventsOf(store, id);
  }

  it("keeps $STEERSMAN_DATABASE_URL from gates and from the agent's shell", async () => {
    const [place, databaseUrl] = [makePlace(), await postgres.database()];
    const run = await runHarness(place, {
      env: { STEERSMAN_DATABASE_URL: databaseUrl },
      settings: { mode: 'strict', gateRegistry: [{ id: 'test', command: 'env > gate.log' }] },
      script: [
        read('add.js'),
        claim('add subtracts'),
        edit('add.js', 'a - b', 'a + b'),
        bash('env > agent.log'),
        verify(),
      ],
    });
    expect(run).toMatchObject({ exitCode: 0, stderr: '' });
    const events = await journalIn(databaseUrl);
    expect(events.map(({ type }) => type)).toContain('gate.finished');
    for (const log of ['gate.log', 'agent.log']) expect(place.text(log)).toContain('STEERSMAN_HOME=');
    expect(
      JSON.stringify([place.text('gate.log'), place.text('agent.log'), events, run.requests]),
    ).not.toContain(PASSWORD);
  });

  it('lives through a crash of the database, says so once, and loses no call', async () => {
    const databaseUrl = await postgres.database();
    const after = (change, step) => async () => {
      await change();
      return step;
    };
    const run = await runHarness(makePlace(), {
      settings: { databaseUrl },
      script: [
        bash('echo 1'),
        after(() => postgres.stop('SIGQUIT'), bash('echo 2')),
        bash('echo 3'),
        after(postgres.start, bash('echo 4')),
      ],
    });
    expect(run.exitCode).toBe(0);
    expect(run.stderr).toMatch(/^steersman: [^\n]*Events wait on this machine until it can\.$/);
    const events = await journalIn(databaseUrl);
    expect(events.filter(({ type }) => type === 'call.finished').map(({ call }) => call.command)).toEqual(
      [1, 2, 3, 4].map((count) => `echo ${count}`),
    );
    expect(JSON.stringify([events, run.stderr, run.requests])).not.toContain(PASSWORD);
  });
});
