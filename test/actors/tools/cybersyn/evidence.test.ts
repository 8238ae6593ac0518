import { describe, expect, it } from 'vitest';
import { workflows } from '../../../../machines/index.ts';
import { BROKEN_PROJECT, GATES, makePlace } from '../../../harness/place.ts';
import { attested, plan, task } from '../../../machines/workflow/fixture.ts';
import { adding } from '../../fixture.ts';
import { openWorkflow } from './fixture.ts';

const ONE = { level: 'L1', tasks: [task('a')] };
const CHECK = 'node check.js';
const gate = { gateId: 'test' };
const working = (files = {}) =>
  makePlace({ ...BROKEN_PROJECT, ...Object.fromEntries([adding('a + b')]), ...files });
const open = (options = {}) => openWorkflow({ start: ONE, place: working(), ...options });

describe('evidence that cites a gate', () => {
  it('takes the status that the gate gives, whatever the model says', async () => {
    const { verifyTask, write, ran } = await openWorkflow({ start: ONE });
    const answer = await verifyTask('a', { ...gate, status: 'passed' }, gate);
    expect(answer).toMatch(
      /failed \(observed by gate "test"; reported as passed\)[\s\S]*not verified[\s\S]*\| 2 \+ 3 gave -1/,
    );
    expect(ran).toEqual([CHECK]);
    await write(...adding('a + b'));
    expect(await verifyTask('a', { ...gate, status: 'failed' })).toMatch(/PASS.*\n.*1 observed, 0 attested/);
  });

  it('goes stale with a file, and is run again by inspecting', async () => {
    const { verifyTask, write, tool, workflow, place, session, ran } = await open();
    await verifyTask('a', gate);
    await tool('inspect');
    expect(ran).toHaveLength(1);
    await write('notes.js', '// notes\n');
    expect(workflow().value).toEqual({ hold: 'awaitingEvidence' });
    expect(await tool('inspect')).toMatch(/Gates run again.*test\.\n.*PASS/);

    place.put(...adding('a * b'));
    expect(await tool('inspect')).toMatch(/Task a \[ready\][\s\S]*failed .*at first passed[\s\S]*HOLD/);
    expect(await session.takeNotices()).toMatch(/reopens a in workflow w/);
  });

  it('is run again when the last task is verified', async () => {
    const { verifyTask, write } = await open({ start: { level: 'L2', tasks: [task('a'), task('b', 'a')] } });
    await verifyTask('a', gate);
    await write('b.js', '// b\n');
    expect(await verifyTask('b')).toMatch(/Gates run again.*\n.*PASS/);
  });

  it('is no pass when the gate cannot run', async () => {
    const { verifyTask } = await open({
      settings: { gateRegistry: [{ id: 'test', command: 'no-such-program' }] },
    });
    expect(await verifyTask('a', gate)).toMatch(/blocked[\s\S]*program is missing[\s\S]*HOLD/);
  });

  it('does not rest on an earlier pass when its run breaks off', async () => {
    let runs = 0;
    const runCommand = async () =>
      runs++ ? Promise.reject(new Error('The shell is gone.')) : { output: '', exitCode: 0 };
    const { verifyTask } = await open({
      start: { level: 'L1', tasks: [task('a'), task('b')] },
      host: { runCommand },
    });
    await verifyTask('a', gate);
    expect(await verifyTask('b', gate)).toMatch(/not verified[\s\S]*The shell is gone/);
  });

  it.each([
    ['a host that runs no commands', { host: { runCommand: undefined } }],
    ['observe mode', { settings: { mode: 'observe', gateRegistry: GATES } }],
  ])('is pending in %s, until the agent runs it', async (_, options) => {
    const { verifyTask, bash, tool, ran } = await open(options);
    expect(await verifyTask('a', gate)).toMatch(/pending\. Run `node check.js` yourself/);
    await bash(CHECK);
    expect(await tool('task_update', { taskId: 'a', status: 'verified' })).toMatch(/PASS/);
    expect(ran).toEqual([]);
  });
});

describe('evidence that cites a command', () => {
  const openUngated = (options = {}) => open({ settings: {}, ...options });

  it('needs a run whose exit code depends on the work', async () => {
    const { refusal, bash } = await openUngated();
    const cite = (command) => refusal('task_update', { taskId: 'a', evidence: [{ command }] });
    expect(await cite(CHECK)).toMatch(/No run of `node check.js`/);
    for (const command of ['true', `${CHECK} || true`, `${CHECK} | tail -1`, 'cmp add.js check.js | head']) {
      await bash(command);
      expect(await cite(command)).toMatch(/proves nothing/);
    }
  });

  it('takes a run from before the workflow, in any spelling', async () => {
    const { bash, write, tool, verifyTask } = await openUngated({ start: false });
    await write(...adding('b + a'));
    await bash(`cd . && ${CHECK} 2>&1`);
    await tool('start', plan(ONE));
    expect(await verifyTask('a', { command: 'node  "check.js"' })).toMatch(/PASS/);
  });

  it('knows a run from before the workflow to be stale, though the machine slept through it', async () => {
    const { bash, write, tool, verifyTask, session } = await openUngated({ start: false });
    const asleep = session.view(workflows);
    await bash(CHECK);
    await write(...adding('a * b'));
    expect(session.view(workflows)).toBe(asleep);
    await tool('start', plan(ONE));
    expect(await verifyTask('a', { command: CHECK })).toMatch(/stale since files changed[\s\S]*HOLD/);
  });

  it('is stale after a shell edit that follows the run, and not after one before it', async () => {
    const { bash, verifyTask, workflow, ran } = await openUngated();
    await bash('echo "// one" >> add.js');
    await bash(CHECK);
    await bash('echo "// two" >> add.js');
    expect(await verifyTask('a', { command: CHECK })).toMatch(/stale since files changed[\s\S]*HOLD/);
    await bash(CHECK);
    expect(await verifyTask('a', { command: CHECK })).toMatch(/PASS/);
    await bash('sed -i s/+/-/ add.js');
    expect(workflow().value).toEqual({ hold: 'awaitingEvidence' });
    await bash(CHECK);
    expect(workflow().context.tasks[0].state).toBe('ready');
    expect(ran).toEqual([]);
  });

  it('is not aged by the reports that cited checks write, but is by a build that rewrites the source', async () => {
    const place = working({
      'report.js': "require('fs').writeFileSync(process.argv[2], String(process.hrtime.bigint()));",
      Makefile: 'build:\n\techo "// built" >> add.js\n',
    });
    const { bash, verifyTask, workflow } = await openUngated({
      place,
      start: { level: 'L1', tasks: [task('a'), task('b')] },
    });
    const [first, second] = ['node report.js a.json', 'node report.js b.json'];
    await bash(first);
    await verifyTask('a', { command: first });
    await bash(second);
    await verifyTask('b', { command: second });
    await bash(first);
    expect(workflow().value).toBe('pass');
    await bash('make build');
    expect(workflow().value).toEqual({ hold: 'awaitingEvidence' });
  });

  it('is remembered past any number of other commands', async () => {
    const { bash, act, verifyTask, tool } = await openUngated();
    await bash(CHECK);
    await verifyTask('a', { command: CHECK });
    for (let index = 0; index < 60; index++)
      await act('bash', { command: `grep ${index} add.js` }, () => ({ output: `${index}`, exitCode: 0 }));
    expect(await tool('inspect')).toMatch(/PASS/);
  });
});

describe('attested evidence', () => {
  it('is called so, and outlasts changes to files', async () => {
    const { verifyTask, write, tool } = await open();
    expect(await verifyTask('a')).toMatch(/passed \(attested[\s\S]*which claims are only attested/);
    await write('notes.js', '// notes\n');
    expect(await tool('inspect')).toMatch(/passed \(attested[\s\S]*PASS/);
  });

  it('proves nothing where observed evidence is required', async () => {
    const { refusal, verifyTask } = await open({ start: { ...ONE, requireObserved: true } });
    expect(await refusal('task_update', { taskId: 'a', status: 'verified', evidence: [attested()] })).toMatch(
      /requires observed evidence/,
    );
    expect(await verifyTask('a', gate)).toMatch(/PASS/);
  });
});

describe('the stop gate', () => {
  const decisions = async (session, count) => {
    const made = [];
    while (made.length < count) made.push((await session.beforeStop()).decision);
    return made;
  };

  it('refuses a stop on HOLD, again only after news, and then lets the turn end unverified', async () => {
    const { session, tool, warnings } = await open();
    expect(await session.beforeStop()).toMatchObject({
      decision: 'deny',
      machine: 'workflows',
      reason: expect.stringMatching(/HOLD.*\nNext: work on a/),
    });
    await tool('task_update', { taskId: 'a', status: 'blocked' });
    expect(await decisions(session, 2)).toEqual(['deny', 'allow']);
    expect(warnings).toEqual([expect.stringMatching(/ends unverified.*HOLD/)]);
  });

  it('leaves alone a later turn that does no work, and holds one that does', async () => {
    const { session, write, place } = await open({ settings: {} });
    await decisions(session, 2);
    await session.turnEnded();
    place.put('mine.md', 'A note.');
    await session.userPrompted('What does add do?');
    expect(await decisions(session, 1)).toEqual(['allow']);
    await write('README.md', 'It adds.');
    expect(await decisions(session, 1)).toEqual(['deny']);
  });

  it('runs a stale gate itself, and stays silent if it passes', async () => {
    const { session, verifyTask, write, ran } = await open();
    await verifyTask('a', gate);
    await write('README.md', 'It adds.');
    expect(await decisions(session, 1)).toEqual(['allow']);
    expect(ran).toHaveLength(2);
  });
});
