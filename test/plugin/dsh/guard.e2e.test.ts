import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { commitAll } from '../../actors/guard/fixture.ts';
import { runHarness, steersman } from '../../harness/harness.ts';
import { ROOT } from '../../harness/install.ts';
import { bash, call, write } from '../../harness/model.ts';
import { journalOf, makePlace } from '../../harness/place.ts';

/** A throwaway repository in which the user has edited `a.txt`. */
function edited() {
  const place = makePlace({ 'a.txt': 'committed\n' });
  commitAll(place.workspace);
  place.put('a.txt', 'edited\n');
  return place;
}

const reset = bash('git reset --hard');

describe('the guard in the real harness', () => {
  it("refuses to lose the user's work when headless, and lets the agent's own go", async () => {
    const place = edited();
    const run = await runHarness(place, { script: [write('mine.txt', 'x'), reset, bash('git clean -fd')] });
    expect(run.results[1]).toMatch(/in no commit: a\.txt\. .*nobody can be asked/);
    expect(place.text('a.txt')).toBe('edited\n');
    expect(existsSync(join(place.workspace, 'mine.txt'))).toBe(false);
  });

  it('asks a person who is there, and what they approve can be rolled back', async () => {
    const place = edited();
    const run = await runHarness(place, {
      driver: { approvals: ['rejected', 'allowed-once'] },
      script: [reset, reset],
    });
    expect(run.stdout.match(/approval asked: Steersman: .*a\.txt/g)).toHaveLength(2);
    expect(run.results[0]).toContain('The user was asked, and said no.');
    expect(place.text('a.txt')).toBe('committed\n');
    expect(await steersman(place, ['rollback', 'last', '1'])).toMatchObject({ exitCode: 0 });
    expect(place.text('a.txt')).toBe('edited\n');
  });

  it('does not say that the user refused when the host asks nobody', async () => {
    const place = edited();
    const run = await runHarness(place, {
      driver: { approvals: ['allowed-once', 'allowed-once'] },
      env: { DSH_PERMISSION_MODE: 'danger-full-access' },
      script: [reset],
    });
    expect(run.results[0]).toContain('nobody can be asked');
    expect(place.text('a.txt')).toBe('edited\n');
  });

  it('guards a subagent, and holds when another plugin allows first', async () => {
    const place = edited();
    const run = await runHarness(place, {
      driver: { approvals: [], allowsFirst: true },
      script: [call('subagent', { description: 'Tidy', prompt: 'Tidy up', run_in_background: false })],
      subagents: { 'Tidy up': [reset] },
    });
    expect(run.resultsOf('Tidy up')[0]).toContain('nobody can be asked');
    expect(place.text('a.txt')).toBe('edited\n');
  });

  it("keeps the agent from a person's commands and from the settings, with nobody asked", async () => {
    const place = edited();
    const script = [bash(`node ${ROOT}/dist/cli.js disarm last`), write('.steersman.yaml', 'mode: observe')];
    const run = await runHarness(place, { driver: { approvals: ['allowed-once'] }, script });
    expect(run.results).toEqual([
      expect.stringContaining('leaves to a person'),
      expect.stringContaining("Steersman's own state or settings"),
    ]);
    expect((await journalOf(place)).of('approval.requested')).toEqual([]);
  });

  it('does not load with an invalid pattern', async () => {
    const run = await runHarness(edited(), {
      settings: { feedforward: [{ id: 'x', pattern: '(', action: 'deny' }] },
      script: [],
    });
    expect(run).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('regular expression in rule x'),
    });
  });
});
