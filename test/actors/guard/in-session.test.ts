import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { replay } from '../../../actors/journal/replay.ts';
import { guard } from '../../../machines/guard/machine.ts';
import { journalOf, makePlace, STRICT } from '../../harness/place.ts';
import { openAgent } from '../fixture.ts';
import { commitAll, gitIn } from './fixture.ts';

/** A session in a throwaway repository, where the user has edited `user.txt` and written `draft.md`. */
async function start({ settings = {}, host = {} } = {}) {
  const place = makePlace({
    'user.txt': 'committed\n',
    'clean.txt': 'committed\n',
    'check.js': 'process.exit(1)',
  });
  commitAll(place.workspace);
  gitIn(place.workspace, 'config', 'user.name', 'test');
  gitIn(place.workspace, 'config', 'user.email', 'test@example.com');
  place.put('user.txt', 'edited by the user\n');
  place.put('draft.md', 'only copy\n');
  const agent = await openAgent({ settings, place, host });
  const pretend = (command, result = { output: '', exitCode: 0 }) =>
    agent.act('bash', { command }, () => result);
  return { ...agent, pretend, has: (path) => existsSync(join(place.workspace, path)) };
}

describe("the agent's own work", () => {
  it('may be discarded, after a checkpoint', async () => {
    const { write, bash, place, has } = await start();
    await write('clean.txt', 'edited by the agent\n');
    await bash('echo 1 > repro.py');
    for (const command of ['echo 2 > repro.py', 'git checkout clean.txt', 'rm repro.py']) {
      expect(await bash(command)).toMatchObject({ decision: 'allow' });
    }
    expect([place.text('clean.txt'), has('repro.py')]).toEqual(['committed\n', false]);
    const reasons = (await journalOf(place)).of('checkpoint.taken').map(({ reason }) => reason);
    expect(reasons).toEqual(['start', 'discard', 'discard', 'discard']);
  });

  it("does not include the user's, even once the agent has edited or moved it", async () => {
    const { write, bash, place } = await start();
    await write('clean.txt', 'edited by the agent\n');
    await write('user.txt', 'edited by the user\nand by the agent\n');
    await bash('mv draft.md moved.md');
    expect((await bash('git reset --hard')).reason).toMatch(/in no commit: user\.txt\. /);
    expect((await bash('rm moved.md clean.txt')).reason).toMatch(/in no commit: moved\.md\. /);
    expect(place.text('moved.md')).toBe('only copy\n');
  });

  it("becomes the user's when they edit it between two calls", async () => {
    const { write, bash, place } = await start();
    await write('new.txt', 'by the agent\n');
    place.put('new.txt', 'by the agent\nand by the user\n');
    expect(await bash('rm new.txt')).toMatchObject({ decision: 'deny', rule: 'file-delete' });
  });

  it("may be dropped from the stash, where the user's may not", async () => {
    const { write, bash } = await start();
    await write('clean.txt', 'edited by the agent\n');
    await bash('git stash push clean.txt');
    expect(await bash('git stash drop')).toMatchObject({ decision: 'allow' });
    await bash('git stash');
    expect((await bash('git stash drop')).reason).toMatch(
      /stash@\{0\} holds the user's changes to user\.txt/,
    );
    await bash('git stash apply');
    expect(await bash('git stash drop')).toMatchObject({ decision: 'allow' });
  });
});

describe('a call that needs approval', () => {
  it('is refused, saying that nobody was asked, when the host has nobody', async () => {
    const { bash, has } = await start();
    expect(await bash('rm draft.md')).toMatchObject({
      decision: 'deny',
      machine: 'guard',
      reason: expect.stringContaining('nobody can be asked'),
    });
    expect(has('draft.md')).toBe(true);
  });

  it.each([
    ['approved', 'allow', 'The user approved it.'],
    ['rejected', 'deny', 'The user was asked, and said no.'],
    ['unanswered', 'deny', 'gave no answer'],
  ])('and is %s gets %s', async (answer, decision, words) => {
    const approve = vi.fn(async () => answer);
    const { bash, has, steersman, session } = await start({ host: { approve } });
    expect(await bash('rm draft.md')).toMatchObject({ decision, reason: expect.stringContaining(words) });
    expect(approve.mock.calls).toMatchObject([[{ reason: expect.stringContaining('draft.md') }]]);
    expect(has('draft.md')).toBe(decision === 'deny');

    const { store, charts } = steersman;
    const { supervisor } = await replay(store, await store.session('one'), { charts });
    expect(supervisor.view(guard).context).toEqual(session.view(guard).context);
    expect(approve).toHaveBeenCalledOnce();
  });

  it('shows as awaiting the user meanwhile', async () => {
    const { bash, session } = await start({
      host: {
        approve: async () =>
          session.view(guard).value.calls === 'awaitingApproval' ? 'approved' : 'rejected',
      },
    });
    expect(await bash('rm draft.md')).toMatchObject({ decision: 'allow' });
    expect(session.view(guard).value.calls).toBe('watching');
  });

  it('stays a question for a host that asks by itself, and is checkpointed first', async () => {
    const { pretend, place } = await start({ host: { asksUser: true } });
    expect(await pretend('rm draft.md')).toMatchObject({ decision: 'ask' });
    expect((await journalOf(place)).of('checkpoint.taken').at(-1).reason).toBe('discard');
  });

  it('is put to nobody if it is refused anyway, or only observed', async () => {
    const approve = vi.fn();
    expect(await (await start({ host: { approve } })).pretend('steersman disarm last')).toMatchObject({
      decision: 'deny',
    });
    expect(await (await start({ host: { approve }, settings: STRICT })).pretend('rm draft.md')).toMatchObject(
      { machine: 'falsification' },
    );
    const observed = await start({ host: { approve }, settings: { mode: 'observe' } });
    expect(await observed.pretend('rm draft.md')).toMatchObject({ decision: 'allow', withheld: 'ask' });
    expect(approve).not.toHaveBeenCalled();
  });
});

it('an experiment passes the guard too', async () => {
  const { claim, write, verify, hypotheses, experiment, has, ran } = await start({ settings: STRICT });
  await claim('a comment is missing');
  await write('note.js', '// note\n');
  await verify();
  await hypotheses(
    { text: 'the draft confuses the check', experimentCommand: 'rm draft.md && node check.js' },
    { text: 'node is too old', experimentCommand: 'node --version' },
  );
  expect(await experiment('rm draft.md && node check.js')).toContain('draft.md');
  expect(ran).not.toContain('rm draft.md && node check.js');
  expect(has('draft.md')).toBe(true);
});

it('the guard still answers when the journal is corrupt, and `ls` runs after one warning', async () => {
  const place = makePlace({ 'draft.md': 'only copy\n' });
  place.put('../state/journal.db', 'not a database, and long enough to be read as a header'.repeat(20));
  const { bash, warnings } = await openAgent({ settings: {}, place });
  expect(await bash('ls')).toMatchObject({ decision: 'allow' });
  expect(await bash('rm draft.md')).toMatchObject({ decision: 'deny', rule: 'file-delete' });
  expect(warnings).toHaveLength(1);
});

it('keeps a secret in a stopped command out of the journal, and the agent out of the state folder', async () => {
  const { pretend, place, act } = await start();
  await pretend('PGPASSWORD=hunter2hunter2 dropdb shop');
  expect(JSON.stringify((await journalOf(place)).events)).not.toContain('hunter2');
  const file_path = join(place.stateDir, 'journal.db');
  expect(await act('write', { file_path }, () => writeFileSync(file_path, ''))).toMatchObject({
    rule: 'steersman-files',
  });
});

describe('advice', () => {
  const offline = { output: 'curl: (6) Could not resolve host: example.invalid', exitCode: 6 };

  it('on the network comes after a network failure, once an episode', async () => {
    const { pretend, session } = await start();
    const heard = async (command, result?) => {
      await pretend(command, result);
      return (await session.takeNotices())?.match(/failed on the network.*/)?.[0];
    };
    expect(await heard('git fetch')).toBeUndefined();
    expect(await heard('git push', { output: 'rejected', exitCode: 1 })).toBeUndefined();
    expect(await heard('npm test', { output: 'ECONNREFUSED', exitCode: 1 })).toBeUndefined();
    expect(await heard('curl example.invalid', offline)).toMatch(
      /"Could not resolve host".*Retry at most 2 times, with a timeout of 30 s/,
    );
    expect(await heard('curl example.invalid', offline)).toBeUndefined();
    await heard('npm install');
    expect(await heard('curl example.invalid', offline)).toBeDefined();
  });

  it.each([
    [{ action: 'off' }, undefined],
    [
      {
        tools: ['bash'],
        pattern: '\\bcurl\\b',
        action: { strategy: 'retry+timeout', retry: 5, timeout: 9000 },
      },
      'at most 5 times, with a timeout of 9 s',
    ],
  ])('on the network follows the rule %j', async (rule, advice) => {
    const { pretend, session } = await start({
      settings: { feedforward: [{ id: 'network-unstable', ...rule }] },
    });
    await session.takeNotices();
    await pretend('curl example.invalid');
    expect(await session.takeNotices()).toBeUndefined();
    await pretend('curl example.invalid', offline);
    expect((await session.takeNotices())?.match(/at most.* s/)?.[0].split('.')[0]).toBe(advice);
  });

  it("from a user's rule lets the call run, and is given once a turn", async () => {
    const feedforward = [{ id: 'use-rg', pattern: '^grep', action: 'advise', reason: 'Prefer rg.' }];
    const { pretend, session } = await start({ settings: { feedforward } });
    expect(await pretend('grep a b')).toMatchObject({ decision: 'allow' });
    expect(await session.takeNotices()).toContain("the user's rule use-rg. Prefer rg.");
    await pretend('grep a c');
    expect(await session.takeNotices()).toBeUndefined();
    await session.userPrompted('Go on.');
    await pretend('grep a d');
    expect(await session.takeNotices()).toContain('use-rg');
  });
});
