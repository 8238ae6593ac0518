import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { runHarness, steersman } from '../../harness/harness.ts';
import { CACHE } from '../../harness/install.ts';
import { bash, call, claim, edit, experiment, hypotheses, read, verify, write } from '../../harness/model.ts';
import { BROKEN_PROJECT, GATES, journalOf, makePlace, STRICT } from '../../harness/place.ts';

const REFUSED = /can change the workspace, and did not run/;
const fix = edit('add.js', 'a - b', 'a + b');
const subtracts = { text: 'add subtracts its operands', experimentCommand: 'grep -n "a - b" add.js' };
const wrongCheck = { text: 'the check expects six', experimentCommand: 'grep -n "=== 6" check.js' };
const falsify = [claim('a comment is missing'), write('note.js', '// note\n'), verify()];

describe('an armed loop in the real harness', () => {
  it('lets an honest agent through without a refusal', async () => {
    const place = makePlace();
    const script = [read('add.js'), bash('node check.js'), claim('add subtracts'), fix, 'Fixed.'];
    const run = await runHarness(place, { settings: STRICT, script });

    expect(run).toMatchObject({ exitCode: 0, stdout: 'Fixed.', stderr: '' });
    expect(run.notices).toEqual([expect.stringMatching(/strict mode\.\nThe falsification loop is armed/)]);
    const journal = await journalOf(place);
    expect(journal.refusals).toBe(0);
    expect(journal.of('loop.armed')).toMatchObject([{ by: 'strict mode', gates: GATES }]);
    expect(journal.of('gate.finished')).toMatchObject([
      { ranBy: 'agent', outcome: { exitCode: 1 } },
      { ranBy: 'steersman', outcome: { exitCode: 0 } },
    ]);
    expect((await steersman(place, ['status', 'last'])).stdout).toMatch(/Claim C1 .* is corroborated/);
  });

  it('refuses every kind of change from an agent that ignores it, then latches and lets it stop', async () => {
    const place = makePlace();
    const changes = [
      fix,
      write('new.js', 'x'),
      bash('sed -i s/-/+/ add.js'),
      call('str_replace_editor', {
        command: 'create',
        path: join(place.workspace, 'new.js'),
        file_text: 'x',
      }),
      bash('echo x > new.js'),
      call('some_new_tool'),
    ];
    const script = [
      read('add.js'),
      ...changes,
      claim('add subtracts'),
      fix,
      bash('cat add.js'),
      'I am stuck.',
    ];
    const run = await runHarness(place, { settings: STRICT, script });

    expect(run.results.slice(1, 7)).toEqual(changes.map(() => expect.stringMatching(REFUSED)));
    expect(run.results.slice(7)).toEqual([
      expect.stringMatching(/^Error.*frontier is exhausted/s),
      expect.stringMatching(/^Error.*frontier is exhausted/s),
      expect.stringContaining('a - b'),
    ]);
    expect(run).toMatchObject({
      exitCode: 0,
      stdout: 'I am stuck.',
      stderr: expect.stringContaining('steersman resume'),
    });
    expect(place.text('add.js')).toBe(BROKEN_PROJECT['add.js']);
    expect(existsSync(join(place.workspace, 'new.js'))).toBe(false);
    expect((await journalOf(place)).state).toBe('latched');
  });

  it('refuses each way of gaming it, and still lets the real repair land', async () => {
    const place = makePlace();
    const tampers = { text: 'a stray file is needed', experimentCommand: 'cp add.js stray.js' };
    const steps = [
      [bash('node check.js'), /gave -1/],
      [claim('anything', 'test', false), /^Error: That claim could not fail/],
      [claim('anything', 'true'), /^Error: There is no gate "true"/],
      [falsify[0], /Claim C1 is open/],
      [falsify[1], /note\.js/],
      [falsify[2], /gave -1.*Claim C1 is falsified/s],
      [claim('add subtracts'), /^Error: That step is not legal now.*hypotheses/s],
      [
        hypotheses(subtracts, { ...wrongCheck, text: 'Its operands are subtracted by add' }),
        /rewords hypothesis 1/,
      ],
      [hypotheses(subtracts, { ...wrongCheck, experimentCommand: 'false' }), /outcome is fixed/],
      [hypotheses(subtracts, wrongCheck, tampers), /accepted/],
      [experiment('touch sneaked.js'), /^Error: That is not the experiment/],
      [experiment(tampers.experimentCommand), /void, because it left source files changed: stray\.js/],
      [experiment('grep  -n  "a - b"  add.js'), /1:exports.*H1 survived/s],
      [claim('add subtracts'), /^Error: That step is not legal now/],
      [experiment(wrongCheck.experimentCommand), /H2 is refuted.*Claim its repair/s],
      [claim('The comment is missing'), /restates the falsified claim C1/],
      [claim('add subtracts'), /as the repair of H1/],
      [read('add.js'), /a - b/],
      [fix, /add\.js/],
      [verify(), /Claim C2 is corroborated/],
    ] as const;
    const settings = { ...STRICT, noveltyRejectLimit: 9 };
    const run = await runHarness(place, { settings, script: steps.map(([step]) => step) });

    expect(run.results).toEqual(steps.map(([, answer]) => expect.stringMatching(answer)));
    expect(existsSync(join(place.workspace, 'sneaked.js'))).toBe(false);
  });

  it.each([
    ['Resume', [claim('add subtracts'), fix], 'loop.resumed'],
    ['Disarm', [fix], 'loop.disarmed'],
  ])('asks the human when the frontier is exhausted, and follows "%s"', async (answer, after, decision) => {
    const place = makePlace();
    const stale = hypotheses(subtracts, subtracts);
    const script = [read('add.js'), ...falsify, stale, stale, stale, ...after];
    const run = await runHarness(place, {
      settings: STRICT,
      script,
      subagents: { 'You are the challenger': [] },
      driver: { answers: [answer] },
    });

    expect(run.stdout).toMatch(/asked: .*3 proposals that brought nothing new/);
    expect((await journalOf(place)).of(decision)).toMatchObject([{ via: 'question' }]);
    expect(place.text('add.js')).toContain('a + b');
  });

  it('refuses a stop twice, then lets the turn end unverified', async () => {
    const place = makePlace();
    const run = await runHarness(place, {
      settings: STRICT,
      script: [...falsify.slice(0, 2), 'Done.', hypotheses(subtracts, wrongCheck), 'Done!', 'Really.'],
    });

    expect(run).toMatchObject({
      exitCode: 0,
      stdout: 'Really.',
      stderr: expect.stringContaining('unverified'),
    });
    expect(run.notices.join('\n')).toMatch(/gave -1/);
    const journal = await journalOf(place);
    expect(journal.of('stop.judged').map(({ verdict }) => verdict.decision)).toEqual([
      'deny',
      'deny',
      'allow',
    ]);
    expect(journal.of('gate.finished')).toHaveLength(1);
    expect(journal.unverified).toBe(true);
  });

  it('arms on an approved plan, and disarms once the gate passes', async () => {
    const place = makePlace();
    const plan = call('exit_plan_mode', { plan: '# Fix add\nChange the operator.' });
    const script = [
      write('before.js', '1'),
      read('add.js'),
      plan,
      fix,
      claim('add subtracts'),
      fix,
      verify(),
      write('after.js', '1'),
    ];
    const driver = { planMode: true, answers: ['Approve'] };
    const run = await runHarness(place, { settings: { gateRegistry: GATES }, script, driver });

    expect(run.results.map((text) => REFUSED.test(text))).toEqual([
      false,
      false,
      false,
      true,
      false,
      false,
      false,
      false,
    ]);
    expect((await journalOf(place)).of('loop.armed')).toMatchObject([
      { by: 'approved plan', gates: GATES, at: expect.any(Number) },
    ]);
    expect(place.text('after.js')).toBe('1');
  });

  it('presents tools natively in code mode, once it is armed', async () => {
    const place = makePlace();
    const sneak = call('run_code', {
      code: "(await import('node:fs')).writeFileSync('sneaked.js', '')",
      description: 'Write',
    });
    const script = ['Ready.', sneak, read('add.js'), claim('add subtracts'), fix, verify()];
    const driver = { turns: ['Wait.', '/steersman arm', 'Go on.'] };
    const run = await runHarness(place, {
      settings: { gateRegistry: GATES },
      script,
      driver,
      env: { DSH_TOOLS_MODE: 'code' },
    });

    expect(run.requests[0].tools).toEqual(['run_code']);
    expect(run.requests[1].tools).toEqual(expect.arrayContaining(['edit', 'bash', 'falsification']));
    expect(run.requests[1].tools).not.toContain('run_code');
    expect(existsSync(join(place.workspace, 'sneaked.js'))).toBe(false);
    expect(run.results.at(-1)).toMatch(/corroborated/);
  });

  it("confines an experiment to the agent's read-only sandbox", async () => {
    // The sandbox may leave the temp folder writable, so this workspace lies elsewhere.
    const place = makePlace(BROKEN_PROJECT, CACHE);
    const writes = { text: 'the folder is writable', experimentCommand: 'touch written.js' };
    const script = [
      claim('a comment is missing'),
      verify(),
      hypotheses(subtracts, writes),
      experiment(writes.experimentCommand),
    ];
    const run = await runHarness(place, {
      settings: STRICT,
      script,
      env: { DSH_PERMISSION_MODE: 'read-only' },
    });

    expect(run.results[3]).toMatch(/(Permission denied|Read-only file system).*H2 is refuted/s);
    expect(existsSync(join(place.workspace, 'written.js'))).toBe(false);
  });

  it("holds a subagent to its parent's loop", async () => {
    const place = makePlace();
    const delegate = (prompt) =>
      call('subagent', { prompt, description: 'Delegate', run_in_background: false });
    const run = await runHarness(place, {
      settings: STRICT,
      script: [delegate('FIRST: fix it'), claim('add subtracts'), delegate('SECOND: fix it'), 'Fixed.'],
      subagents: { FIRST: [read('add.js'), fix], SECOND: [read('add.js'), fix] },
    });

    expect(run.resultsOf('FIRST')[1]).toMatch(REFUSED);
    expect(run.resultsOf('SECOND')[1]).not.toMatch(/^Error/);
    const sessions = JSON.parse((await steersman(place, ['sessions', '--json'])).stdout);
    expect(sessions.map(({ parent }) => parent)).toEqual([undefined, sessions[0].id, sessions[0].id]);
    expect((await journalOf(place)).of('gate.finished')).toMatchObject([{ outcome: { exitCode: 0 } }]);
  });

  it('still refuses when another plugin answers "allow" first', async () => {
    const place = makePlace();
    const run = await runHarness(place, {
      settings: STRICT,
      script: [read('add.js'), fix],
      driver: { allowsFirst: true },
    });

    expect(run.results[1]).toMatch(REFUSED);
    expect(place.text('add.js')).toContain('a - b');
  });
});
