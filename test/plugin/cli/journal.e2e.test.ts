import { existsSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { openAgent } from '../../actors/fixture.ts';
import { steersman } from '../../harness/harness.ts';
import { editJournal, makePlace } from '../../harness/place.ts';

async function twoSessions() {
  const place = makePlace();
  for (const id of ['run-alpha', 'run-beta']) {
    const agent = await openAgent({ place, id });
    await agent.write('a.js', '');
    await agent.claim('add \u001b[2Jsubtracts');
    await agent.write('a.js', '');
    await agent.steersman.close();
  }
  const run = (...args) => steersman(place, args);
  return { place, run, json: async (...args) => JSON.parse((await run(...args, '--json')).stdout) };
}

describe('the command line', () => {
  it('lists sessions, and finds one by id, prefix or "last"', async () => {
    const { json } = await twoSessions();
    expect(await json('sessions')).toMatchObject([
      { id: 'run-beta', state: 'editing', refusals: 1 },
      { id: 'run-alpha' },
    ]);
    const found = await Promise.all(['run-alpha', 'run-a', 'last'].map((name) => json('status', name)));
    expect(found.map(({ id }) => id)).toEqual(['run-alpha', 'run-alpha', 'run-beta']);
  });

  it('logs why each call was refused or not, with nothing that steers the terminal', async () => {
    const { stdout } = await (await twoSessions()).run('log', 'last');
    expect(stdout).toMatch(/write a\.js → deny, falsification: .*No claim is open/);
    expect(stdout).toMatch(/write a\.js → allow, .*Claim C1 is open/);
    expect(stdout).toContain('\\u001b[2J');
  });

  it('replays to any position', async () => {
    const { json } = await twoSessions();
    expect(await json('replay', 'last', '--to', '3')).toMatchObject({ seq: 3, state: 'awaitingClaim' });
    expect(await json('replay', 'last')).toMatchObject(await json('status', 'last'));
  });

  it('exits with 1 and the position for a damaged session, and with 0 for the other', async () => {
    const { place, run } = await twoSessions();
    editJournal(
      place,
      "UPDATE entries SET body = replace(body, 'deny', 'allow') WHERE session = 'run-alpha'",
    );
    for (const args of [
      ['verify'],
      ...['verify', 'log', 'status', 'replay'].map((command) => [command, 'run-alpha']),
    ]) {
      expect(await run(...args)).toMatchObject({
        exitCode: 1,
        stderr: expect.stringContaining('run-alpha is damaged at entry 3'),
      });
    }
    expect(await run('verify', 'run-beta')).toMatchObject({ exitCode: 0, stderr: '' });
  });

  it('exits with 2 and says why on bad usage or input', async () => {
    const { run } = await twoSessions();
    for (const [args, cause] of [
      [['status', 'run'], 'more than one session'],
      [['status', '%'], 'No session'],
      [['status'], 'missing required argument'],
      [['replay', 'last', '--to', 'x'], 'whole number'],
      [['replay', 'last', '--to', '999'], 'Expected --to from 1'],
      [['resume', 'last'], 'nothing to resume'],
      [['dance'], 'unknown command'],
    ]) {
      expect(await run(...args)).toMatchObject({
        exitCode: 2,
        stdout: '',
        stderr: expect.stringContaining(cause),
      });
    }
  });

  it('creates nothing when there is no state yet', async () => {
    const place = makePlace();
    expect(await steersman(place, ['sessions', '--json'])).toMatchObject({ exitCode: 0, stdout: '[]' });
    expect(existsSync(place.stateDir)).toBe(false);
  });
});
