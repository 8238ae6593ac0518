import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { runHarness, steersman } from '../../harness/harness.ts';
import { bash, call, claim, edit, experiment, hypotheses, read, verify, write } from '../../harness/model.ts';
import { GATES, journalOf, makePlace, STRICT } from '../../harness/place.ts';

const times = (count: number, steps: (round: number) => unknown) =>
  Array.from({ length: count }, (_, n) => steps(n));
const fix = edit('add.js', 'a - b', 'a + b');
const flail = times(6, (n) => [write(`try${n}.js`, `// ${n}\n`), bash('node check.js')]).flat();
const refusalsOf = ({ notices }) => notices.filter((text) => text.includes('cannot end yet'));

describe('the ladder in the real harness', () => {
  it('ends a turn of identical calls with a reason, and lets the call run after the user speaks', async () => {
    const place = makePlace();
    const script = [
      ...times(12, (n) => bash('cat add.js', { description: `Look ${n}` })),
      bash('cat add.js'),
      'Seen.',
    ];
    const run = await runHarness(place, { script, driver: { turns: ['Look.', 'Look once more.'] } });

    expect(run.notices.slice(1)).toEqual([
      expect.stringContaining('`cat add.js` gave the same result 6 times'),
    ]);
    expect(run.results.slice(8, 11)).toEqual(
      times(3, () => expect.stringContaining('This call did not run')),
    );
    expect(run.stderr).toContain('The turn is ended');
    expect(run.results.at(-1)).toContain('exports.add');
    expect((await journalOf(place)).of('turn.ended')).toHaveLength(2);
  });

  it('arms the loop with the check that keeps failing, and disarms when it passes', async () => {
    const place = makePlace();
    const script = [
      read('add.js'),
      ...flail,
      fix,
      claim('add subtracts', 'stalled-check'),
      fix,
      verify(),
      'Fixed.',
    ];
    const run = await runHarness(place, { script });

    expect(run).toMatchObject({ exitCode: 0, stdout: 'Fixed.', stderr: '' });
    expect(run.notices.slice(-2)).toEqual([
      expect.stringContaining('brought nothing new'),
      expect.stringMatching(/armed.*"stalled-check" is `node check.js`/),
    ]);
    expect(run.requests[0].tools).not.toContain('falsification');
    expect(run.results.at(-4)).toContain('No claim is open');
    expect(run.results.at(-1)).toMatch(/disarmed: gate "stalled-check" passes/);
    expect(await journalOf(place)).toMatchObject({ state: 'off', unverified: false });
  });

  it('disarms an exhausted frontier with nobody to ask, and asks for a report', async () => {
    const place = makePlace();
    const script = [...flail, ...times(6, (n) => write(`more${n}.js`, '')), write('last.js', '')];
    const run = await runHarness(place, { script });
    expect(run.notices.join()).toContain('Report to the user what you have ruled out');
    expect(existsSync(join(place.workspace, 'last.js'))).toBe(true);
  });
});

describe('the stop gate in the real harness', () => {
  it('refuses a false "done" once, marks the session, and is found again in the log by analyze', async () => {
    const place = makePlace();
    const script = [
      read('add.js'),
      edit('add.js', 'a - b', 'a * b'),
      bash('node check.js'),
      'All pass.',
      'Truly.',
    ];
    const run = await runHarness(place, { script });

    expect(refusalsOf(run)).toEqual([expect.stringMatching(/failed with exit code 1\.\n\| 2 \+ 3 gave 6/)]);
    expect(run).toMatchObject({
      exitCode: 0,
      stdout: 'Truly.',
      stderr: expect.stringContaining('unverified'),
    });
    expect((await steersman(place, ['sessions'])).stdout).toContain('unverified');

    const log = readdirSync(place.home, { recursive: true }).find((path) =>
      path.endsWith('session.jsonl.zstd'),
    );
    const { stdout, stderr } = await steersman(place, ['analyze', '--json', join(place.home, log)]);
    expect([JSON.parse(stdout), stderr]).toEqual([
      {
        id: (await journalOf(place)).id,
        steps: 3,
        findings: [
          { step: 2, kind: 'stop', message: expect.stringContaining('exit code 1.\n| 2 + 3 gave 6\n') },
        ],
      },
      '',
    ]);
  });

  it('says that the last run predates the last edit, and is content with another run', async () => {
    const place = makePlace();
    const script = [
      read('add.js'),
      fix,
      bash('node check.js'),
      bash('echo >> add.js'),
      'Done.',
      bash('node check.js'),
    ];
    const run = await runHarness(place, { script });
    expect(refusalsOf(run)).toEqual([expect.stringContaining('The last run predates the last edit')]);
    expect(run.stderr).toBe('');
  });

  it('runs a configured gate in silence', async () => {
    const place = makePlace();
    const run = await runHarness(place, { settings: { gateRegistry: GATES }, script: [read('add.js'), fix] });
    expect([run.notices.length, run.stderr]).toEqual([1, '']);
    expect((await journalOf(place)).of('gate.finished')).toMatchObject([{ outcome: { exitCode: 0 } }]);
  });
});

describe('the challenger in the real harness', () => {
  const CHALLENGER = 'You are the challenger';
  const stale = { text: 'a comment is missing', experimentCommand: 'ls' };
  const stuck = [
    bash('echo ONLY-IN-THE-CONVERSATION'),
    ...[claim(stale.text), write('note.js', '// note\n'), verify()],
    ...times(3, () => hypotheses(stale, stale)),
  ];
  const rivals = [
    { text: 'add subtracts its operands', experimentCommand: 'grep -n "a - b" add.js' },
    { text: 'the check expects six', experimentCommand: 'grep -n "=== 6" check.js' },
  ];

  it.each([['native'], ['both']])(
    'reads only, sees no conversation, and reopens the frontier (%s tools)',
    async (mode) => {
      const place = makePlace();
      const repair = [
        ...rivals.map((it) => experiment(it.experimentCommand)),
        claim(rivals[0].text),
        read('add.js'),
        fix,
      ];
      const answer = call('structured_output', { hypotheses: rivals });
      const run = await runHarness(place, {
        settings: STRICT,
        env: { DSH_TOOLS_MODE: mode },
        task: 'Make add add.',
        script: [...stuck, ...repair],
        subagents: { [CHALLENGER]: [read('add.js'), write('mine.js', ''), 'It subtracts.', answer] },
      });

      const [first] = run.requests.filter(({ conversation }) => conversation === CHALLENGER);
      expect(first.tools.toSorted()).toEqual(['glob', 'grep', 'read', 'structured_output']);
      const told = JSON.stringify(first.messages);
      expect(told).toMatch(/Make add add.*a comment is missing.*2 \+ 3 gave -1/);
      expect(told).not.toContain('ONLY-IN-THE-CONVERSATION');
      expect(existsSync(join(place.workspace, 'mine.js'))).toBe(false);
      expect(run.results[6]).toMatch(/A challenger .*\n\| H1: add subtracts/);
      expect(run).toMatchObject({ exitCode: 0, stderr: '' });
      const journal = await journalOf(place);
      expect(journal.of('challenge.finished')).toMatchObject([
        { hypotheses: rivals, tokens: { input: 400, output: 40 } },
      ]);
      expect(journal.of('gate.finished').at(-1).outcome.exitCode).toBe(0);
    },
  );

  it('gives way to the human when it does not answer in time', async () => {
    const run = await runHarness(makePlace(), {
      settings: { ...STRICT, challengerTimeoutMs: 300 },
      script: stuck,
      driver: { answers: ['Disarm'] },
      subagents: { [CHALLENGER]: [() => new Promise(() => {})] },
    });
    expect(run).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('asked: Steersman paused') });
  });
});
