import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { removeSession } from '../../../../actors/journal/remove.ts';
import { brokenInvariant } from '../../../../actors/session/invariants.ts';
import { makePlace, STRICT } from '../../../harness/place.ts';
import { PASSWORD, sql } from '../../../harness/postgres.ts';
import { describeWithPostgres, startRelay } from '../../../harness/with-postgres.ts';
import { adding, openAgent } from '../../fixture.ts';
import { eventsOf, promptsOf, storeFor } from '../fixture.ts';

const PATIENT = { timeout: 30_000 };

describeWithPostgres('a fleet', (postgres) => {
  async function fleet(settings = {}) {
    const databaseUrl = await postgres.database();
    const relay = await startRelay(databaseUrl);
    const place = makePlace();
    const open = (more = {}) =>
      openAgent({ place, settings: { ...settings, databaseUrl: relay.url }, ...more });
    /** What a hook's process does: it opens the session, does one thing, and ends. */
    async function hook(work) {
      const agent = await open({ open: { shared: true } });
      const result = await work(agent);
      await agent.steersman.close();
      return { result, warnings: agent.warnings };
    }
    return { databaseUrl, relay, place, open, hook, store: storeFor({ databaseUrl }) };
  }

  it('resumes a session on another machine, in another folder and with no checkpoints', async () => {
    const { open, store } = await fleet(STRICT);
    const first = await open();
    await first.claim('add subtracts');
    await first.write(...adding('a * b'));
    await first.steersman.close();

    const second = await open({ place: makePlace() });
    expect(second.state()).toBe('editing');
    expect(second.session.info.workspace).toBe(second.place.workspace);
    expect((await second.write(...adding('a + b'))).decision).toBe('allow');
    expect(await second.verify()).toMatch(/corroborated/i);
    expect((await second.session.beforeStop()).decision).toBe('allow');
    expect(second.warnings).toEqual([]);
    expect(await brokenInvariant(second.session, store)).toBeUndefined();
    expect(readdirSync(second.place.stateDir)).not.toContain('journal.db');
  });

  it('keeps one chain when two machines write one session', async () => {
    const { open, store } = await fleet();
    const agents = await Promise.all([open(), open({ place: makePlace() })]);
    const texts = (writer) => Array.from({ length: 25 }, (_, count) => `${writer}.${count}`);
    await Promise.all(
      agents.map(async ({ session }, writer) => {
        for (const text of texts(writer)) await session.userPrompted(text);
      }),
    );
    expect((await promptsOf(store)).toSorted((a, b) => a[0] - b[0])).toEqual([...texts(0), ...texts(1)]);
  });

  it('does not notice a restart between two events', async () => {
    const { open, store } = await fleet();
    const { session, warnings } = await open();
    await postgres.stop('SIGQUIT');
    await postgres.start();
    await session.userPrompted('after');
    expect([await promptsOf(store), warnings]).toEqual([['after'], []]);
  });

  it('answers, says so once and loses nothing while the database is down', async () => {
    const { open, store } = await fleet();
    const agent = await open();
    const child = await agent.steersman.open({
      id: 'child',
      workspace: agent.place.workspace,
      host: agent.session.host,
      parent: agent.session,
    });
    await postgres.stop();
    for (const text of ['a', 'b'])
      for (const session of [child, agent.session]) await session.userPrompted(text);
    expect((await agent.bash('ls')).decision).toBe('allow');
    expect(agent.warnings).toEqual([expect.stringMatching(/PostgreSQL.*Events wait on this machine/)]);

    await postgres.start();
    await vi.waitFor(
      async () =>
        expect([await promptsOf(store), await promptsOf(store, 'child')]).toEqual([
          ['a', 'b'],
          ['a', 'b'],
        ]),
      PATIENT,
    );
    await agent.session.userPrompted('c');
    expect(await promptsOf(store)).toEqual(['a', 'b', 'c']);
    expect(await brokenInvariant(agent.session, store)).toBeUndefined();
    expect(agent.warnings).toHaveLength(1);
  });

  it('makes strict mode refuse changes until the database is back', async () => {
    const agent = await (await fleet(STRICT)).open();
    await agent.claim('add subtracts');
    await postgres.stop();
    expect((await agent.bash('cat add.js')).decision).toBe('allow');
    expect((await agent.write('a.js', '')).reason).toContain('Strict mode allows no change');
    await postgres.start();
    await vi.waitFor(
      () => agent.session.recorder.catchUp().then(() => expect(agent.session.fault).toBeUndefined()),
      PATIENT,
    );
    expect((await agent.write('a.js', '')).decision).toBe('allow');
  });

  it.each(['hangUpAfterWrite', 'silentAfterWrite'])(
    'stores an append once when its answer is lost: %s',
    async (mode) => {
      const { open, relay, store } = await fleet();
      const { session } = await open();
      relay.mode = mode;
      await session.userPrompted('once');
      expect([await promptsOf(store), relay.lostAnswers]).toEqual([['once'], 1]);
      await (
        await openAgent({ settings: { databaseUrl: relay.url.replace(/:\d+\//, `:${postgres.port}/`) } })
      ).session.userPrompted('between');
      relay.mode = 'open';
      await session.userPrompted('later');
      await session.turnEnded();
      expect(await promptsOf(store)).toEqual(['once', 'between', 'later']);
    },
  );

  it('lets one hook wait for a silent database, and the next ones go on from its state', async () => {
    const { hook, relay, store, open } = await fleet({ gateRegistry: STRICT.gateRegistry });
    await hook(({ session }) => session.decide('arm', 'test'));
    relay.mode = 'silent';
    relay.connections = 0;
    const hooks = [];
    for (const work of [
      (agent) => agent.write('a.js', ''),
      (agent) => agent.claim('add subtracts'),
      (agent) => agent.write('a.js', ''),
    ])
      hooks.push(await hook(work));
    expect([hooks[0].result.decision, hooks[2].result.decision]).toEqual(['deny', 'allow']);
    expect(hooks.map(({ warnings }) => warnings.length)).toEqual([1, 0, 0]);
    expect(relay.connections).toBe(1);

    relay.mode = 'open';
    await (await open({ id: 'other' })).steersman.courier.deliverNow();
    const events = await eventsOf(store);
    expect(
      events.filter(({ type }) => type === 'call.judged').map(({ verdict }) => verdict.decision),
    ).toEqual(['deny', 'allow']);
    expect((await store.session('one')).state).toBe('editing');
  });

  it('delivers each event once when many processes deliver together', async () => {
    const { hook, store } = await fleet();
    await postgres.stop();
    const texts = Array.from({ length: 6 }, (_, count) => `${count}`);
    for (const text of texts) await hook(({ session }) => session.userPrompted(text));
    await postgres.start();
    await Promise.all(texts.map(() => hook(() => {})));
    expect(await promptsOf(store)).toEqual(texts);
    expect((await eventsOf(store)).filter(({ type }) => type === 'session.started')).toHaveLength(1);
  });

  it('shows two processes what the other did during the outage', async () => {
    const { open } = await fleet({ gateRegistry: STRICT.gateRegistry });
    const [one, two] = [await open(), await open({ open: { shared: true } })];
    await postgres.stop();
    await one.session.decide('arm', 'test');
    await two.session.recorder.catchUp();
    await two.claim('add subtracts');
    expect((await one.write('a.js', '')).decision).toBe('allow');
    expect([one.state(), two.state()]).toEqual(['editing', 'editing']);
  });

  it('adds to the journal of a session that it had to begin blind', async () => {
    const { open, store } = await fleet(STRICT);
    await (await open()).claim('add subtracts');
    await postgres.stop();
    const blind = await open({ place: makePlace() });
    await blind.session.userPrompted('blind');
    await postgres.start();
    await vi.waitFor(
      () => blind.session.recorder.catchUp().then(() => expect(blind.state()).toBe('editing')),
      PATIENT,
    );
    expect(await promptsOf(store)).toEqual(['blind']);
  });

  it('does not bring back a session that a person has removed', async () => {
    const { hook, store, relay, open } = await fleet();
    await hook(({ session }) => session.userPrompted('stored'));
    relay.mode = 'silent';
    await hook(({ session }) => session.userPrompted('waiting'));
    await removeSession(store, await store.session('one'), { force: true });
    relay.mode = 'open';
    const { courier } = (await open({ id: 'other' })).steersman;
    await courier.deliverNow();
    expect([await store.session('one'), courier.outbox.sessions()]).toEqual([undefined, []]);
  });

  it('keeps the connection string out of journals, snapshots, warnings and local files', async () => {
    const { open, relay, databaseUrl, place } = await fleet();
    const agent = await open();
    await agent.bash(`echo ${relay.url}`);
    await postgres.stop();
    await agent.session.userPrompted(`Use ${relay.url}.`);
    const local = readdirSync(place.stateDir, { withFileTypes: true }).filter((entry) => entry.isFile());
    const files = local.map(({ name }) => readFileSync(join(place.stateDir, name), 'latin1'));
    await postgres.start();
    await agent.steersman.close();
    const rows = await sql(
      databaseUrl,
      'SELECT body FROM steersman_entries UNION ALL SELECT state FROM steersman_snapshots',
    );
    const everything = JSON.stringify([rows, files, agent.warnings, agent.steersman.settings]);
    expect(everything).toContain('Use [masked].');
    for (const secret of [PASSWORD, new URL(relay.url).host, 'databaseUrl'])
      expect(everything).not.toContain(secret);
  });

  it.each([
    ['a wrong password', (url) => url.replace(PASSWORD, 'wrong-hunter2'), 'password authentication failed'],
    ['no password', (url) => url.replace(`:${PASSWORD}`, ''), 'password'],
    ['no such database', (url) => `${url}_x`, 'does not exist'],
    ['a password that breaks the URL', (url) => url.replace(PASSWORD, 'hunter2/x#y'), 'Percent-encode'],
    ['no TLS on the server', (url) => `${url}?sslmode=verify-full`, 'SSL'],
  ])('says what is wrong with %s, and quotes no secret', async (_, change, cause) => {
    const error = await storeFor({ databaseUrl: change(await postgres.database()) })
      .sessions()
      .catch((thrown) => thrown);
    expect(error.message).toContain(cause);
    expect(JSON.stringify([error, error.stack, error.cause])).not.toContain('hunter2');
  });
});
