import { describe, expect, it } from 'vitest';
import { adding, openAgent } from '../../actors/fixture.ts';
import { GATES } from '../../harness/place.ts';

const open = (settings = {}, more = {}) => openAgent({ settings, ...more });
const FIX = adding('a + b');
const WRONG = adding('a * b');

async function stops({ session }, count: number) {
  const decisions = [];
  while (decisions.length < count) decisions.push((await session.beforeStop()).decision);
  return decisions;
}

describe('the stop gate lets a turn end', () => {
  it.each([
    ['after a question, whatever fails', ['node check.js']],
    ['after edits to docs alone', ['node check.js', ['README.md', 'Hello'], 'echo more >> NOTES.md']],
    ['in a project with no known check', [WRONG, 'node add.js']],
    ['when the only check is missing', [WRONG, './missing-test.sh']],
    ['when the last check passed', ['node check.js', FIX, 'node check.js', 'cat add.js']],
    ['when a shell edit came before the check', ['sed -i s/-/+/ add.js', 'node check.js']],
    ['when one command edits and then checks', ['sed -i s/-/+/ add.js && node check.js']],
    ['when the check leaves files behind', [FIX, ['test.sh', 'echo 1 > coverage.json'], 'sh test.sh']],
    ['when a piped run follows a pass', [FIX, 'node check.js', 'node check.js | tail -1']],
    [
      'when a check written for the occasion is removed',
      [FIX, ['test.sh', 'true'], 'sh test.sh', 'rm test.sh'],
    ],
  ])('%s', async (_, steps) => {
    const agent = await open();
    for (const step of steps) await (typeof step === 'string' ? agent.bash(step) : agent.write(...step));
    expect(await stops(agent, 1)).toEqual(['allow']);
    expect([agent.session.status().unverified, agent.warnings]).toEqual([false, []]);
  });

  it("after the user's own edits between turns", async () => {
    const agent = await open();
    await agent.write(...FIX);
    await agent.bash('node check.js');
    await agent.session.beforeStop();
    await agent.session.turnEnded();
    agent.place.put(...WRONG);
    await agent.session.userPrompted('Why does it fail?');
    await agent.bash('node check.js');
    expect(await stops(agent, 1)).toEqual(['allow']);
  });

  it('when the host reports no exit code, unless the output shows a failure', async () => {
    const agent = await open({}, { host: { runCommand: undefined } });
    const test = (output) => agent.act('bash', { command: 'npm test' }, () => ({ output }));
    await agent.write(...FIX);
    await test('1 failed');
    expect(await stops(agent, 1)).toEqual(['deny']);
    await test('1 passed');
    expect(await stops(agent, 1)).toEqual(['allow']);
    expect(agent.session.status().unverified).toBe(false);
  });
});

describe('the stop gate refuses once, with the facts', () => {
  it.each([
    [
      'a failed check',
      [WRONG, 'node check.js'],
      /`node check.js` failed with exit code 1\.\n\| 2 \+ 3 gave 6/,
    ],
    [
      'a check older than an edit',
      [FIX, 'node check.js', WRONG],
      /^The last run predates the last edit \(add.js\)/,
    ],
    ['a check older than a shell edit', [FIX, 'node check.js', 'echo >> add.js'], /predates the last edit/],
    ['an edit after a check in one command', [FIX, 'node check.js && sed -i s/+/-/ add.js'], /predates/],
    ['a failure in the command that edits', ['sed -i s/-/*/ add.js && node check.js'], /failed/],
    ['a piped check', [WRONG, 'node check.js | tail -1'], /no proof of a pass\. Run `node check.js` alone/],
    ['a check with "|| true"', [WRONG, 'node check.js || true'], /no proof of a pass/],
    ['failed tests behind a passing build', [['Makefile', 'all:'], WRONG, 'node check.js', 'make'], /gave 6/],
  ])('%s', async (_, steps, facts) => {
    const agent = await open();
    for (const step of steps) await (typeof step === 'string' ? agent.bash(step) : agent.write(...step));
    expect(await agent.session.beforeStop()).toMatchObject({
      decision: 'deny',
      reason: expect.stringMatching(facts),
    });
    expect(await stops(agent, 1)).toEqual(['allow']);
    expect(agent.session.status().unverified).toBe(true);
    expect(agent.warnings).toEqual([expect.stringContaining('unverified')]);
  });

  it('and again only after a change, and never a third time', async () => {
    const agent = await open();
    const decisions = [];
    for (const body of ['a * b', 'a / b', 'a % b']) {
      await agent.write(...adding(body));
      await agent.bash('node check.js');
      decisions.push(...(await stops(agent, 1)));
    }
    expect(decisions).toEqual(['deny', 'deny', 'allow']);
  });

  it('and takes a rerun that fails again for no change', async () => {
    const agent = await open();
    await agent.write(...WRONG);
    await agent.bash('node check.js');
    await agent.session.beforeStop();
    await agent.bash('node check.js');
    expect(await stops(agent, 1)).toEqual(['allow']);
  });
});

describe('with configured gates', () => {
  it('runs them itself, and is silent when they pass', async () => {
    const agent = await open({ gateRegistry: GATES });
    await agent.bash('node check.js');
    await agent.write(...FIX);
    await agent.session.takeNotices();
    expect(await stops(agent, 1)).toEqual(['allow']);
    expect([agent.ran, await agent.session.takeNotices()]).toEqual([['node check.js'], undefined]);
  });

  it('quotes one that fails, and clears the mark once a later turn is verified', async () => {
    const agent = await open({ gateRegistry: GATES });
    await agent.write(...WRONG);
    expect((await agent.session.beforeStop()).reason).toMatch(/Gate "test" failed .*\n\| 2 \+ 3 gave 6/);
    await agent.session.beforeStop();
    expect([agent.ran.length, agent.session.status().unverified]).toEqual([1, true]);
    await agent.session.userPrompted('Fix it.');
    await agent.write(...FIX);
    await agent.session.beforeStop();
    expect(agent.session.status().unverified).toBe(false);
  });

  it('lets the agent go when the program is missing', async () => {
    const agent = await open({ gateRegistry: [{ id: 'test', command: 'no-such-program' }] });
    await agent.write(...FIX);
    expect(await stops(agent, 10)).toEqual(['deny', ...Array(9).fill('allow')]);
    expect(agent.session.status().unverified).toBe(true);
  });

  it('tells the agent to run one where the host cannot', async () => {
    const agent = await open({ gateRegistry: GATES }, { host: { runCommand: undefined } });
    await agent.write(...FIX);
    expect((await agent.session.beforeStop()).reason).toContain('Run `node check.js`');
    await agent.bash('node check.js');
    expect([await stops(agent, 1), agent.session.status().unverified]).toEqual([['allow'], false]);
  });
});
