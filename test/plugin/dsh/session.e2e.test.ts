import { writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { runHarness, steersman } from '../../harness/harness.ts';
import { bash, call, claim, edit, read, verify, write } from '../../harness/model.ts';
import { BROKEN_PROJECT, editJournal, GATES, journalOf, makePlace, STRICT } from '../../harness/place.ts';

const REFUSED = /can change the workspace, and did not run/;
const fix = edit('add.js', 'a - b', 'a + b');

describe('healthy work', () => {
  it('gets no refusal and only the status line in thirty ordinary calls', async () => {
    const place = makePlace({
      ...BROKEN_PROJECT,
      'docs/a.md': 'a',
      'docs/b.md': 'b',
      'docs/c.md': 'c',
      'docs/d.md': 'd',
    });
    const script = [
      bash(
        'git init -q && git add -A && git -c user.name=t -c user.email=t@example.invalid commit -qm start',
      ),
      [...Object.keys(BROKEN_PROJECT), 'docs/a.md', 'docs/b.md', 'docs/c.md', 'docs/d.md'].map(read),
      bash('git status'),
      bash('git log --oneline'),
      bash('grep -rn TODO .'),
      bash('grep -rn FIXME add.js'),
      bash('grep -n multiply add.js'),
      call('grep', { pattern: 'divide' }),
      call('glob', { pattern: '**/*.md' }),
      bash('npm test'),
      fix,
      bash('git diff'),
      bash('mv docs/d.md docs/e.md'),
      bash('mkdir -p lib'),
      write('lib/twice.js', 'exports.twice = (a) => a * 2;\n'),
      edit('docs/a.md', 'a', 'About add.'),
      bash('diff docs/b.md docs/c.md'),
      bash('test -f missing.txt'),
      call('todo_write', { todos: [{ content: 'Fix add', status: 'completed' }] }),
      bash('ls -R docs lib'),
      bash('wc -l add.js check.js'),
      bash('npm test'),
      read('lib/twice.js'),
      bash('git status --short'),
    ];
    const run = await runHarness(place, { script });

    expect(run).toMatchObject({ exitCode: 0, stderr: '' });
    expect(run.results).toHaveLength(30);
    expect(run.results.filter((text) => text.startsWith('Error'))).toEqual([]);
    expect(run.notices).toEqual(['[Steersman] Supervising this session in adaptive mode.']);
  });
});

describe('observe mode', () => {
  it('records what it would have refused and said, and runs no gate', async () => {
    const place = makePlace();
    const failures = [1, 2, 3, 4, 5].map((code) => bash(`exit ${code}`));
    const script = [read('add.js'), ...failures, write('new.js', '1'), claim('add subtracts'), fix, verify()];
    const driver = { turns: ['/steersman arm', 'Fix it.'] };
    const run = await runHarness(place, {
      settings: { mode: 'observe', gateRegistry: GATES },
      script,
      driver,
    });

    expect(run.results.filter((text) => text.startsWith('Error'))).toEqual([]);
    expect(run.notices).toEqual(['[Steersman] Recording this session in observe mode.']);
    const journal = await journalOf(place);
    expect(journal.of('call.judged')).toHaveLength(10);
    expect(journal.of('call.judged').find(({ call }) => call.tool === 'write').verdict).toMatchObject({
      decision: 'allow',
      withheld: 'deny',
    });
    expect(
      journal.of('notices.delivered').flatMap(({ withheld = [] }) => withheld.map(({ kind }) => kind)),
    ).toContain('divergence');
    expect(journal.of('gate.finished')).toEqual([]);
    expect(journal.refusals).toBe(0);
  });
});

describe('the regulator', () => {
  it('merges its notices into one message, and answers its tools', async () => {
    const place = makePlace();
    const script = [
      [1, 2, 3, 4, 5, 6].map((code) => bash(`node -e "process.exit(${code})"`)),
      call('cybernetics_snap', { mode: 'fast' }),
      call('cybernetics_check', { goal: 'Ship', requiredTools: ['bash', 'read', 'teleport'] }),
      call('cybernetics_status', { n: 5 }),
      call('cybernetics_snap', { mode: 'warp' }),
    ];
    const run = await runHarness(place, { script });

    expect(run.notices).toHaveLength(2);
    expect(run.notices[1]).toMatch(/3 calls in a row have failed.*gear is now conservative.*None was cut/s);
    const [snap, check, status, malformed] = run.results.slice(6);
    expect(JSON.parse(snap)).toMatchObject({
      gear: 'fast',
      gearSource: 'manual',
      diverging: true,
      observability: 1,
    });
    expect(JSON.parse(check)).toEqual({
      goal: 'Ship',
      controllable: false,
      missing: ['teleport'],
      notSeenYet: ['read'],
    });
    expect(status).toMatch(/redundancy.*entropy.*observability/);
    expect(malformed).toMatch(/^Error: Invalid arguments:\n- mode: expected one of .*, but got "warp"/);
  });
});

describe("a session's life", () => {
  it('resumes in the same state after kill -9, with the plugin or without', async () => {
    const place = makePlace();
    let harness;
    const killed = () => {
      harness.kill('SIGKILL');
      return 'Too late.';
    };
    const script = [claim('a comment is missing'), write('note.js', '//'), verify(), killed];
    const onLaunch = (launched) => {
      harness = launched;
    };
    await runHarness(place, { settings: STRICT, script, onLaunch });
    const { id, state } = await journalOf(place);
    expect(state).toBe('awaitingHypotheses');

    const driver = { resume: id, turns: ['Go on.'] };
    const resumed = await runHarness(place, { settings: STRICT, driver, script: [read('add.js'), fix] });
    expect(resumed.results.at(-1)).toMatch(/did not run\. Edits are paused since claim C1/);
    expect((await journalOf(place)).of('session.resumed')).toHaveLength(1);

    const bare = await runHarness(place, { settings: false, driver, script: [read('add.js'), fix] });
    expect(bare.exitCode).toBe(0);
    expect(place.text('add.js')).toContain('a + b');
  });

  it("starts a fork from its parent's state at the fork", async () => {
    const place = makePlace();
    const script = ['Armed.', 'Disarmed.'];
    const turns = ['/steersman arm', 'One.', '/steersman disarm', 'Two.'];
    await runHarness(place, { settings: { gateRegistry: GATES }, script, driver: { turns } });
    const parent = await journalOf(place);

    const driver = { resume: parent.id, fork: { turns: 1 }, turns: ['Fix it.'] };
    const run = await runHarness(place, { script: [read('add.js'), fix], driver });
    expect(parent.state).toBe('off');
    expect(run.results.at(-1)).toMatch(REFUSED);
    expect((await journalOf(place)).of('session.forked')).toMatchObject([{ from: parent.id }]);
  });

  it('obeys a decision made on the command line while it runs', async () => {
    const place = makePlace();
    const thenFix = (decision) => async () => {
      expect((await steersman(place, [decision, 'last'])).exitCode).toBe(0);
      return fix;
    };
    const script = [read('add.js'), thenFix('arm'), thenFix('disarm')];
    const run = await runHarness(place, { settings: { gateRegistry: GATES }, script });

    expect(run.results.map((text) => REFUSED.test(text))).toEqual([false, true, false]);
    expect((await steersman(place, ['verify'])).exitCode).toBe(0);
  });

  it('answers the slash command, and says why a decision does not apply', async () => {
    const turns = ['/steersman', '/steersman ARM', '/steersman resume', '/steersman dance'];
    const { stdout } = await runHarness(makePlace(), { script: [], driver: { turns } });

    expect(stdout).toMatch(/\/steersman: success: Session .* adaptive mode/);
    expect(stdout).toMatch(/ARM: error: .*no gate/);
    expect(stdout).toMatch(/resume: error: There is nothing to resume/);
    expect(stdout).toMatch(/dance: error: Expected status \| arm/);
  });
});

describe('faults', () => {
  it('stops the boot on invalid settings, naming each key', async () => {
    const settings = { backstopRounds: 'six', gateRegistry: [{ id: 'test', cmd: 'x' }] };
    const { exitCode, stderr } = await runHarness(makePlace(), { settings, script: [] });

    expect(exitCode).toBe(1);
    expect(stderr).toContain('expected number, but got "six" (at backstopRounds)');
    expect(stderr).toContain('unknown key (at gateRegistry.0.cmd)');
  });

  it('warns once and lets the agent work when the state folder is unusable', async () => {
    const place = makePlace();
    writeFileSync(place.stateDir, 'a file, not a folder');
    const run = await runHarness(place, { script: [bash('ls'), read('add.js'), fix, bash('node check.js')] });

    expect(run.exitCode).toBe(0);
    expect(run.stderr.split('\n')).toEqual([expect.stringContaining('The journal cannot be written')]);
    expect(place.text('add.js')).toContain('a + b');
  });

  it('checks its invariants where the host has that service', async () => {
    const patch = [{ insert: [{ id: 'invariants', name: '@deepseek-ai/dsh-invariants' }] }];
    const sound = await runHarness(makePlace(), {
      settings: STRICT,
      patch,
      script: [claim('add subtracts'), read('add.js'), fix],
    });
    expect(sound).toMatchObject({ exitCode: 0, stderr: '' });

    const place = makePlace();
    const tamper = () => {
      editJournal(place, "UPDATE entries SET body = replace(body, 'Fix', 'Nix')");
      return 'Done.';
    };
    const damaged = await runHarness(place, { patch, script: [tamper] });
    expect(damaged).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('damaged at entry 2') });
  });
});
