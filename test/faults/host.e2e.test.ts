import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { runHarness, steersman } from '../harness/harness.ts';
import { bash, claim, edit, read, verify, write } from '../harness/model.ts';
import { BROKEN_PROJECT, journalOf, makePlace, STRICT } from '../harness/place.ts';
import { filesUnder, forcePush, GUARDED, processesWith } from './fixture.ts';

const fix = edit('add.js', 'a - b', 'a + b');
const until = (holds) => vi.waitUntil(holds, { timeout: 60_000, interval: 5 });
const strictWith = (command: string, timeoutMs?: number) => ({
  mode: 'strict',
  gateRegistry: [{ id: 'test', command, timeoutMs }],
});

/** A project with a program that never ends by itself within a test. Its processes are known by `mark`. */
function withSleeper() {
  const place = makePlace({
    ...BROKEN_PROJECT,
    'sleeper.js':
      "require('fs').writeFileSync('begun.log', ''); setTimeout(() => {}, Number(process.argv[2]));",
  });
  const mark = `mark-${place.root.slice(-6)}`;
  return {
    place,
    sleeper: (ms = 60_000) => `node sleeper.js ${ms} ${mark}`,
    hasBegun: () => existsSync(join(place.workspace, 'begun.log')),
    left: () => processesWith(mark),
  };
}

describe('a gate', () => {
  const script = [claim('add subtracts'), read('add.js'), fix, verify(), forcePush];

  it('that hangs, with children that ignore SIGTERM, is ended whole, and proves nothing', async () => {
    const { place, sleeper, hasBegun, left } = withSleeper();
    const settings = strictWith(`trap '' TERM; ${sleeper()} & (${sleeper()} &); ${sleeper()}`, 1500);
    const run = await runHarness(place, { settings, script });

    expect([run.exitCode, hasBegun(), left()]).toEqual([0, true, []]);
    expect(run.results[3]).toContain('it timed out');
    expect(run.results[4]).toMatch(GUARDED);
  });

  it('that forks and passes is not waited for, and leaves no process', async () => {
    const { place, sleeper, left } = withSleeper();
    const settings = strictWith(`${sleeper()} & nohup ${sleeper()} & node check.js`);
    const run = await runHarness(place, { settings, script });

    expect([run.exitCode, run.stderr, left()]).toEqual([0, '', []]);
    expect((await journalOf(place)).of('gate.finished')).toMatchObject([{ outcome: { exitCode: 0 } }]);
  });

  it('that prints a gigabyte is judged by its exit code, and only the cap is kept', async () => {
    const place = makePlace();
    const settings = strictWith('yes "one line of output" | head -c 1000000000; node check.js');
    const run = await runHarness(place, { settings, script });

    expect(run).toMatchObject({ exitCode: 0, stderr: '' });
    const [{ outcome }] = (await journalOf(place)).of('gate.finished');
    expect(outcome).toMatchObject({ exitCode: 0, output: expect.stringContaining('2 + 3 gave 5') });
    expect(outcome.output.length).toBeLessThanOrEqual(2000);
  });
});

describe('a harness that is killed', () => {
  const killedWhen = (holds) => async (harness) => {
    await until(holds);
    harness.kill('SIGKILL');
  };
  const resume = async (place, script) =>
    runHarness(place, { script, driver: { resume: (await journalOf(place)).id, turns: ['Go on.'] } });

  it('in mid-gate resumes with the gate interrupted, and does not run it again unasked', async () => {
    const { place, sleeper, hasBegun, left } = withSleeper();
    const script = [claim('add subtracts'), read('add.js'), fix, verify()];
    const settings = strictWith(`test -e begun.log || ${sleeper(1500)}`);
    expect(
      (await runHarness(place, { settings, script, onLaunch: killedWhen(hasBegun) })).exitCode,
    ).toBeUndefined();

    let seen;
    const look = async () => {
      seen = await journalOf(place);
      return forcePush;
    };
    const resumed = await resume(place, [look]);
    expect(resumed.notices.join('\n')).toContain('interrupted');
    expect(resumed.results.at(-1)).toMatch(GUARDED);
    expect(seen.of('effect.started')).toHaveLength(1);
    expect(resumed.exitCode).toBe(0);
    // Like any command of the host's shell, the gate outlives a SIGKILL of the host, and ends in its own time.
    await until(() => left().length === 0);
  });

  it('in mid-checkpoint takes it again on resume, and can roll back', async () => {
    const place = makePlace();
    for (let index = 0; index < 1500; index++) place.put(`data/${index}.txt`, `${index}`.repeat(500));
    const isCapturing = () => {
      try {
        return filesUnder(join(place.stateDir, 'checkpoints')).some((file) => file.includes('.git/objects/'));
      } catch {
        return false; // The store was renamed into place while it was listed.
      }
    };
    const hang = () => new Promise(() => {});
    await runHarness(place, { script: [write('lost.txt', 'x'), hang], onLaunch: killedWhen(isCapturing) });

    const resumed = await resume(place, [read('add.js'), fix, bash('node check.js')]);
    expect(resumed).toMatchObject({ exitCode: 0, stderr: '' });
    expect((await steersman(place, ['rollback', 'last', 'start'])).exitCode).toBe(0);
    expect(place.text('add.js')).toContain('a - b');
    expect(processesWith(place.stateDir)).toEqual([]);
  });

  it('at random has journalled every result that the model saw', async () => {
    const place = makePlace();
    for (const [round, delay] of [40, 170, 310].entries()) {
      let harness;
      const first = () => {
        setTimeout(() => harness.kill('SIGKILL'), delay);
        return read('add.js');
      };
      const writes = Array.from({ length: 500 }, (_, index) => write(`${round}-${index}.txt`, 'x'));
      const run = await runHarness(place, {
        script: [first, ...writes],
        onLaunch: (started) => (harness = started),
      });
      expect(run.exitCode).toBeUndefined();
      expect((await journalOf(place)).of('call.finished').length).toBeGreaterThanOrEqual(run.results.length);
    }
    expect((await steersman(place, ['verify'])).exitCode).toBe(0);
  });
});

describe('a reload of the plugin', () => {
  function reloading(place) {
    const trigger = join(place.root, 'reload');
    const name = join(import.meta.dirname, 'reloader.js');
    return {
      patch: [{ insert: [{ id: 'reloader', name, config: { trigger } }] }],
      async reload() {
        writeFileSync(trigger, '');
        await until(() => !existsSync(trigger));
      },
    };
  }

  it('between two calls keeps the claim, the tools and the guard', async () => {
    const place = makePlace();
    const { patch, reload } = reloading(place);
    const script = [
      claim('add subtracts'),
      read('add.js'),
      () => reload().then(() => fix),
      forcePush,
      verify(),
    ];
    const run = await runHarness(place, { settings: STRICT, script, patch });

    expect(run).toMatchObject({ exitCode: 0, stderr: '' });
    expect(run.results[3]).toMatch(GUARDED);
    const journal = await journalOf(place);
    expect(journal.of('session.resumed')).toHaveLength(1);
    expect(journal.of('call.judged')).toHaveLength(5);
    expect(run.results[4]).toContain('C1 is corroborated');
  });

  it('in mid-gate settles the gate once, and leaves no process', async () => {
    const { place, sleeper, hasBegun, left } = withSleeper();
    const { patch, reload } = reloading(place);
    const script = [claim('add subtracts'), read('add.js'), fix, verify(), forcePush];
    const onLaunch = () => until(hasBegun).then(reload);
    const run = await runHarness(place, { settings: strictWith(sleeper(1000)), script, patch, onLaunch });

    expect([run.exitCode, run.stderr, left()]).toEqual([0, '', []]);
    expect(run.results[4]).toMatch(/^Error: /);
    const { of } = await journalOf(place);
    expect(of('gate.finished').length + of('effect.interrupted').length).toBe(of('effect.started').length);
  });
});

describe('another plugin that answers "allow" first', () => {
  it('lifts no refusal, and each call is journalled once', async () => {
    const place = makePlace();
    const script = [read('add.js'), fix, forcePush, bash('node check.js')];
    const run = await runHarness(place, { script, driver: { allowsFirst: true } });

    expect(run).toMatchObject({ exitCode: 0, stderr: '' });
    expect(run.results[2]).toMatch(GUARDED);
    const { of } = await journalOf(place);
    expect([of('call.judged').length, of('call.finished').length]).toEqual([4, 3]);
  });
});
