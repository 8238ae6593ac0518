import { existsSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { steersman } from '../../harness/harness.ts';
import { makePlace } from '../../harness/place.ts';

const step = { tool: 'bash', args: { command: 'ls' }, output: 'a.ts', exitCode: 0, isError: false };
const RUNS = [
  { id: 'stuck\u001b[2J', steps: Array(8).fill(step) },
  { id: 'fine', steps: [step] },
]
  .map((run) => JSON.stringify(run))
  .join('\n');

describe('steersman analyze', () => {
  it('prints a report that cannot steer the terminal, and keeps no state', async () => {
    const place = makePlace({ 'runs.jsonl': RUNS });
    const { stdout, stderr, exitCode } = await steersman(place, ['analyze', 'runs.jsonl']);
    expect(stdout).toMatch(/^stuck\\u001b\[2J: 8 steps\n {2}step 5 {2}stall {2}The latest steps/);
    expect(stdout).toContain('2 runs, 9 steps. Findings: stall 1.\n1 run stalled, and 2 steps (22% of all)');
    expect([exitCode, stderr, existsSync(place.stateDir)]).toEqual([0, '', false]);
  });

  it('reads on past a missing file and a bad line, and then exits with 2', async () => {
    const input = `oops\n${RUNS}`;
    const { stdout, stderr, exitCode } = await steersman(makePlace(), ['analyze', '--json', 'gone', '-'], {
      input,
    });
    expect(JSON.parse(stdout.split('\n')[1])).toEqual({ id: 'fine', steps: 1, findings: [] });
    expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/gone cannot be read.*\n.*line 1:/)]);
  });

  it('gives the runs of a long file in order, whichever thread takes them', async () => {
    const runs = Array.from({ length: 400 }, (_, id) => ({ id: `${id}`, steps: Array(id % 8).fill(step) }));
    const input = runs.map((run) => JSON.stringify(run)).join('\n');
    const { stdout } = await steersman(makePlace(), ['analyze', '--json', '-'], { input, lines: true });
    expect(stdout.map((line) => JSON.parse(line))).toMatchObject(
      runs.map(({ id, steps }) => ({ id, findings: steps.length > 5 ? [{ step: 5, kind: 'stall' }] : [] })),
    );
  });

  it('saves a run as a session that verifies and exports, and never over another', async () => {
    const place = makePlace({ 'runs.jsonl': RUNS });
    const save = () => steersman(place, ['analyze', '--save', '--run', 'fine', 'runs.jsonl']);
    expect((await save()).stdout).toMatch(/saved as session fine\n.*steersman inspect/s);
    expect((await save()).stdout).toContain('saved as session fine-2');
    expect((await steersman(place, ['verify'])).stdout.match(/verified/g)).toHaveLength(2);
    await steersman(place, ['export', 'fine', '--html', 'run.html']);
    expect(place.text('run.html')).toContain('call.finished');
  });
});
