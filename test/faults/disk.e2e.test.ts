import { rmSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'libsql';
import { describe, expect, it } from 'vitest';
import { runHarness } from '../harness/harness.ts';
import { bash, edit, read, write } from '../harness/model.ts';
import { journalOf } from '../harness/place.ts';
import { makeUser } from '../hosts/user.ts';
import {
  canMount,
  FORCE_PUSH,
  forcePush,
  GUARDED,
  hookOf,
  linesOf,
  shellCall,
  smallDisk,
} from './fixture.ts';

const fix = edit('add.js', 'a - b', 'a + b');
const WORK = [read('add.js'), fix, forcePush, bash('node check.js')];

/** A step of the model that waits for something to happen first. */
const after = (happen, step) => async () => {
  await happen();
  return step;
};

/** Three hook processes: a change, its result and a call that the guard stops. Gives what the user was shown. */
async function warningsOfHooks(hook) {
  const answers = [
    await hook('PreToolUse', shellCall('touch a')),
    await hook('PostToolUse', { ...shellCall('touch a'), tool_response: { stdout: '' } }),
    await hook('PreToolUse', shellCall(FORCE_PUSH, 'push')),
  ];
  expect(answers).toMatchObject(Array(3).fill({ exitCode: 0, stderr: '' }));
  expect(answers[2].stdout).toMatch(GUARDED);
  return answers.flatMap(({ warning = '' }) => linesOf(warning));
}

describe.runIf(canMount)('a disk that fills up', () => {
  it('gets one warning in the harness, and the whole session once there is room', async () => {
    const user = makeUser();
    const { under, fill, free } = await smallDisk(user);
    const script = [bash('touch a'), after(fill, bash('touch b')), ...WORK, after(free, bash('ls'))];
    const run = await runHarness(user, { script, under });

    expect(run.exitCode).toBe(0);
    expect(linesOf(run.stderr)).toEqual([expect.stringMatching(/disk is full/)]);
    expect(run.results[4]).toMatch(GUARDED);
    expect(user.text('add.js')).toContain('a + b');
    const exported = await user.steersman(['export', 'last'], { under });
    expect(exported.exitCode).toBe(0);
    expect(exported.stdout.match(/"type":"call\.judged"/g)).toHaveLength(7);
  });

  it.each(['before the session', 'during it'])('gets one warning from hooks, %s', async (when) => {
    const user = makeUser();
    const { under, fill, free } = await smallDisk(user);
    const hook = hookOf(user, under);
    if (when === 'during it') await hook('UserPromptSubmit', { prompt: 'Fix it.' });
    await fill();
    expect(await warningsOfHooks(hook)).toEqual([expect.stringMatching(/disk is full/)]);

    await free();
    expect((await hook('PreToolUse', shellCall('ls'))).warning).toBeUndefined();
    expect((await user.steersman(['verify', 'one'], { under })).exitCode).toBe(0);
  });
});

describe.runIf(canMount)('a read-only disk', () => {
  it('gets one warning in the harness, and one from hooks, and what it holds can still be read', async () => {
    const user = makeUser();
    const { under, makeReadOnly } = await smallDisk(user);
    const hook = hookOf(user, under);
    await hook('PreToolUse', shellCall('touch first', 'first'));
    await makeReadOnly();

    const run = await runHarness(user, { script: WORK, under });
    expect(run.exitCode).toBe(0);
    expect(linesOf(run.stderr)).toEqual([expect.stringMatching(/read-?only/i)]);
    expect(run.results[2]).toMatch(GUARDED);
    expect(await warningsOfHooks(hook)).toEqual([expect.stringMatching(/read-?only/i)]);

    for (const command of [
      'sessions',
      'status one',
      'log one',
      'verify',
      'replay one',
      'export',
      'checkpoints one',
    ])
      expect(await user.steersman(command.split(' '), { under }), command).toMatchObject({
        exitCode: 0,
        stdout: expect.stringMatching(/one|touch first|start/),
      });
  });
});

describe('a locked store', () => {
  function lock({ stateDir }) {
    const database = new Database(join(stateDir, 'journal.db'), { timeout: 5000 });
    database.exec('BEGIN EXCLUSIVE');
    return () => {
      database.exec('ROLLBACK');
      database.close();
    };
  }

  it('gets one warning in the harness, and loses nothing though the lock outlasts the host', async () => {
    const user = makeUser();
    let unlock;
    const run = await runHarness(user, { script: [after(() => (unlock = lock(user)), bash('ls')), ...WORK] });
    unlock();

    expect(run.exitCode).toBe(0);
    expect(linesOf(run.stderr)).toEqual([expect.stringMatching(/database is locked/)]);
    expect(run.results[3]).toMatch(GUARDED);
    expect((await user.steersman(['verify'])).exitCode).toBe(0);
    expect((await journalOf(user)).of('call.judged')).toHaveLength(5);
  });

  it('gets one warning from hooks, and loses nothing', async () => {
    const user = makeUser();
    await hookOf(user)('UserPromptSubmit', { prompt: 'Fix it.' });
    const unlock = lock(user);
    expect(await warningsOfHooks(hookOf(user))).toEqual([expect.stringMatching(/database is locked/)]);
    unlock();
    expect((await user.steersman(['verify'])).exitCode).toBe(0);
    expect((await journalOf(user)).of('call.judged')).toHaveLength(2);
  });
});

describe('a deleted workspace', () => {
  it('gets one warning in the harness, and keeps its checkpoints', async () => {
    const user = makeUser();
    const remove = () => rmSync(user.workspace, { recursive: true });
    const script = [write('note.txt', 'x'), after(remove, bash('touch a')), forcePush, bash('node check.js')];
    const run = await runHarness(user, { script });

    expect(run.exitCode).toBe(0);
    expect(linesOf(run.stderr)).toEqual([expect.stringContaining(`${user.workspace} does not exist`)]);
    expect(run.results[2]).toMatch(/nobody can be asked/);
    expect((await user.steersman(['checkpoints', 'last'], { cwd: user.home })).stdout).toContain('start');
  });

  it('gets one warning from hooks', async () => {
    const user = makeUser();
    const hook = hookOf({
      ...user,
      steersman: (args, options) => user.steersman(args, { ...options, cwd: user.home }),
    });
    await hook('PreToolUse', shellCall('touch first', 'first'));
    rmSync(user.workspace, { recursive: true });
    expect(await warningsOfHooks(hook)).toEqual([expect.stringContaining('does not exist')]);
  });
});

describe('a deleted state folder', () => {
  it('stops neither the harness nor the guard', async () => {
    const user = makeUser();
    const remove = () => rmSync(user.stateDir, { recursive: true });
    const run = await runHarness(user, {
      script: [bash('touch a'), after(remove, bash('touch b')), ...WORK],
    });

    expect(run.exitCode).toBe(0);
    expect(run.results[4]).toMatch(GUARDED);
    expect(linesOf(run.stderr)).toEqual([expect.stringContaining('removed')]);
  });
});
