import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { admitCall } from '../../../actors/session/calls.ts';
import { Steersman } from '../../../actors/session/steersman.ts';
import { historyOf, storedHistory } from '../../../actors/workspace/checkpoints.ts';
import { ownWork } from '../../../actors/workspace/ownership.ts';
import { project } from './fixture.ts';

afterEach(() => vi.unstubAllEnvs());

const STRICT = { mode: 'strict', gateRegistry: [{ id: 'test', command: 'grep -q fixed a' }] };
const CLAIM = { action: 'claim', rootCause: 'The value is off by one.', predictedGateId: 'test' };
const text = (first, last) => `${first}\n2\n3\n4\n${last}\n`;

async function start(settings = {}, { runsCommands = true } = {}) {
  const fixture = project({ a: text(1, 5), b: 'b\n' });
  fixture.commit();
  const { root, stateDir, write } = fixture;
  const steersman = new Steersman({ ...settings, stateDir });
  onTestFinished(() => steersman.close());
  const runCommand = async ({ command }) => {
    const { stdout, status } = spawnSync('sh', ['-c', command], { cwd: root, encoding: 'utf8' });
    return { output: stdout, exitCode: status, isError: false };
  };
  const warnings = [];
  const host = { name: 'test', warn: (line) => warnings.push(line), ...(runsCommands && { runCommand }) };
  let calls = 0;
  const open = async (id, options = {}) => {
    const session = await steersman.open({ id, workspace: root, host, ...options });
    const call = async (tool, args, act) => {
      const request = { id: `${++calls}`, tool, args };
      expect(await session.beforeCall(request)).toMatchObject({ decision: 'allow' });
      await session.afterCall(request, (await act()) ?? { output: '', isError: false });
    };
    return {
      session,
      edit: (path, content) => call('write', { file_path: path, content }, () => write({ [path]: content })),
      shell: (command) => call('bash', { command }, () => runCommand({ command })),
      step: (args) => session.callTool('falsification', args),
      listed: () =>
        historyOf(session)
          .checkpoints()
          .map(({ id, reason }) => `${id} ${reason}`),
    };
  };
  return { ...fixture, ...(await open('main')), open, steersman, warnings };
}

describe('checkpoints', () => {
  it('are taken before the first change and before a call that discards, and not for reads', async () => {
    const { session, shell, edit, listed, stateDir } = await start();
    await shell('ls');
    expect(existsSync(`${stateDir}/checkpoints`)).toBe(false);
    await edit('a', 'edited');
    await shell('touch c');
    await admitCall(session, { id: 'x', tool: 'bash', args: { command: 'rm c' } }, { discards: true });
    expect(listed()).toEqual(['start start', '1 discard']);
  });

  it('are shared with subagents, whose work is the session’s own, and begin anew in a fork', async () => {
    const { session, open, listed, at, steersman, stateDir } = await start();
    const child = await open('child', { parent: session });
    await child.edit('a', 'edited');
    await child.shell('touch c');
    expect(await ownWork(session, ['a', 'b', 'c'].map(at))).toEqual(new Set(['a', 'c'].map(at)));
    expect(listed()).toEqual(['start start']);
    const stored = await storedHistory(steersman.store, await steersman.store.session('child'), stateDir);
    expect(stored.checkpoints()).toHaveLength(1);

    const fork = await open('fork', { forkOf: { id: 'main' } });
    await fork.edit('b', 'edited');
    expect(fork.listed()).toEqual(['start start']);
  });

  it('say once that they cannot be taken, and start when they can', async () => {
    const { edit, listed, warnings } = await start();
    vi.stubEnv('PATH', '');
    await edit('a', '1');
    await edit('a', '2');
    expect(warnings).toEqual([expect.stringMatching(/cannot take checkpoints.*need git/)]);
    vi.unstubAllEnvs();
    await edit('a', '3');
    expect(listed()).toEqual(['start start']);
  });
});

describe('the rollback action', () => {
  it("undoes the falsified claim's edits and keeps the user's", async () => {
    const { step, edit, shell, write, read, at, listed } = await start(STRICT);
    await step(CLAIM);
    await edit('a', text('wrong', 5));
    await shell('touch c');
    write({ a: text('wrong', 'user'), b: 'user' });
    expect((await step({ action: 'verify' })).text).toMatch(/is falsified.*"rollback"/);
    expect((await step({ action: 'rollback' })).text).toMatch(
      /were rolled back: "a", "c".*\nEdits are paused/,
    );
    expect([read('a'), read('b'), existsSync(at('c'))]).toEqual([text(1, 'user'), 'user', false]);
    expect(listed()).toEqual(['start start', '1 claim', '2 rollback']);
    expect((await step({ action: 'rollback' })).text).toMatch(/^Nothing was rolled back/);
  });

  it('is refused, with the next step, until a claim is falsified', async () => {
    const { step, edit, read } = await start(STRICT);
    await step(CLAIM);
    await edit('a', 'fixed');
    expect(await step({ action: 'rollback' })).toEqual({
      isError: true,
      text: expect.stringMatching(/no falsified claim.*"verify"/),
    });
    expect(read('a')).toBe('fixed');
  });
});

it.each([
  ['Steersman', true],
  ['the agent', false],
])('a void experiment that %s ran is undone', async (_, runsCommands) => {
  const { session, step, edit, shell, read } = await start(STRICT, { runsCommands });
  await step(CLAIM);
  await edit('a', 'wrong');
  await shell('grep -q fixed a');
  const experimentCommand = 'echo cheat >> b; grep -q x a';
  const hypotheses = [
    { text: 'The parser drops a token.', experimentCommand },
    { text: 'A cache serves stale output.', experimentCommand: 'grep -q wrong a' },
  ];
  await step({ action: 'hypotheses', hypotheses });
  const answer = await step({ action: 'experiment', experimentCommand });
  if (!runsCommands) await shell(experimentCommand);
  expect(`${answer.text} ${await session.takeNotices()}`).toMatch(
    /void experiment's changes were rolled back: "b"/,
  );
  expect([read('a'), read('b')]).toEqual(['wrong', 'b\n']);
});
