import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { fingerprint } from '../../actors/workspace/fixture.ts';
import { runHarness, steersman } from '../../harness/harness.ts';
import { bash, call, claim, edit, read, verify, write } from '../../harness/model.ts';
import { BROKEN_PROJECT, journalOf, makePlace, STRICT } from '../../harness/place.ts';

describe('checkpoints in the real harness', () => {
  it("let the model undo a falsified claim's edits, around the user's", async () => {
    const place = makePlace({ ...BROKEN_PROJECT, 'add.js': `${BROKEN_PROJECT['add.js']}\n\n// end\n` });
    const userEdits = () => {
      place.put('add.js', `${place.text('add.js')}// the user's\n`);
      place.put('notes.md', 'mine');
      return verify();
    };
    const script = [
      read('add.js'),
      claim('add should multiply'),
      edit('add.js', 'a - b', 'a * b'),
      bash('mkdir scratch && touch scratch/x'),
      userEdits,
      call('falsification', { action: 'rollback' }),
    ];
    const run = await runHarness(place, { settings: STRICT, script });

    expect(run.results.at(-1)).toMatch(/were rolled back: "add.js", "scratch\/", "scratch\/x"/);
    expect(place.text('add.js')).toBe(`${BROKEN_PROJECT['add.js']}\n\n// end\n// the user's\n`);
    expect([place.text('notes.md'), existsSync(join(place.workspace, 'scratch'))]).toEqual(['mine', false]);
    const taken = (await journalOf(place)).of('checkpoint.taken');
    expect(taken.map(({ reason }) => reason)).toEqual(['start', 'claim', 'rollback']);
  });

  it('let a person list them, preview a rollback, filter it, make it and undo it', async () => {
    const place = makePlace({ ...BROKEN_PROJECT, '.env': 'A=1\r\n', 'src/a': '1', 'node_modules/x': '' });
    chmodSync(join(place.workspace, '.env'), 0o600);
    const original = fingerprint(place.workspace);
    const wreck = 'const fs = require("fs"); fs.rmSync(".e" + "nv"); fs.writeFileSync("src/a", "2");';
    await runHarness(place, { script: [write('wreck.js', wreck), bash('node wreck.js')] });
    const wrecked = fingerprint(place.workspace);
    const run = (...args) => steersman(place, args);

    expect((await run('checkpoints', 'last')).stdout).toMatch(
      /^start .*first change\n\nSkipped:\n +node_modules/m,
    );
    expect(
      JSON.parse((await run('rollback', 'last', 'start', '--dry-run', '--json')).stdout).changed,
    ).toEqual([
      { path: '.env', action: 'recreate' },
      { path: 'src/a', action: 'restore' },
      { path: 'wreck.js', action: 'delete' },
    ]);
    expect(fingerprint(place.workspace)).toBe(wrecked);

    await steersman(place, ['rollback', 'last', '--path', 'a'], { cwd: join(place.workspace, 'src') });
    expect([place.text('src/a'), place.text('wreck.js')]).toEqual(['1', wreck]);
    expect(await run('rollback', 'last', 'start')).toMatchObject({
      exitCode: 0,
      stdout: expect.stringMatching(/To undo this: steersman rollback \S+ 2$/),
    });
    expect(fingerprint(place.workspace)).toBe(original);
    await run('rollback', 'last', '1');
    expect(fingerprint(place.workspace)).toBe(wrecked);

    place.put('notes.md', 'mine');
    await run('rollback', 'last', 'start', '--agent-only');
    expect([place.text('notes.md'), place.text('.env')]).toEqual(['mine', 'A=1\r\n']);
    expect((await journalOf(place)).of('files.rolledBack')).toHaveLength(4);

    for (const [args, exitCode, message] of [
      [['99'], 2, /no checkpoint "99".* has: start, 1/],
      [['start', '../elsewhere'], 2, /not a path that checkpoints/],
      [['start', 'typo'], 1, /neither in the workspace nor/],
    ]) {
      expect(await run('rollback', 'last', ...args)).toMatchObject({
        exitCode,
        stderr: expect.stringMatching(message),
      });
    }
  });
});
