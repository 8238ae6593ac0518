import { describe, expect, it } from 'vitest';
import manifest from '../../../package.json' with { type: 'json' };
import { steersman } from '../../harness/harness.ts';
import { makePlace } from '../../harness/place.ts';

describe('steersman', () => {
  it('lists each command in a help that fits a terminal', async () => {
    const { stdout, exitCode } = await steersman(makePlace(), ['--help']);
    expect(exitCode).toBe(0);
    for (const name of ['init', 'sessions', 'disarm', 'guard', 'removals'])
      expect(stdout).toContain(`\n  ${name} `);
    expect(stdout.split('\n').filter((line) => line.length > 80)).toEqual([]);
  });

  it('prints its version', async () => {
    expect(await steersman(makePlace(), ['--version'])).toMatchObject({
      exitCode: 0,
      stdout: manifest.version,
    });
  });

  it('suggests the command that was meant', async () => {
    expect(await steersman(makePlace(), ['sesions'])).toMatchObject({
      exitCode: 2,
      stderr: "steersman: unknown command 'sesions'\n(Did you mean sessions?)",
    });
  });

  it('takes a state folder that is named like a command', async () => {
    const { stdout } = await steersman(makePlace(), ['--state-dir', 'log', 'sessions']);
    expect(stdout).toMatch(/^No session has been recorded in .*log\.$/);
  });

  it.each([
    [['remove', '', '--force'], 'session'],
    [['rollback', ''], 'session'],
    [['proposals', 'approve', ''], 'id'],
  ])('takes no empty name for a prefix in %j', async (args, name) => {
    expect(await steersman(makePlace(), args)).toMatchObject({
      exitCode: 2,
      stderr: `steersman: The argument <${name}> is empty.`,
    });
  });
});
