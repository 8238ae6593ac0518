import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { defineCharts, Supervisor } from '../../../actors/supervisor/supervisor.ts';
import { judgeCall } from '../../../actors/supervisor/verdicts.ts';
import { describeCall, describeResult, parseSettings, progress } from '../../../machines/index.ts';

const charts = defineCharts([progress]);

/** The progress machine alone, with a scripted agent. */
function start(settings = {}) {
  const info = { id: 'one', host: 'test', workspace: '/project', settings: parseSettings(settings) };
  const supervisor = new Supervisor(info, { charts });
  const seen = { notices: [], verdicts: [], followUps: [] };
  function send(event) {
    supervisor.send({ ...event, at: 0 });
    const next = supervisor.followUp();
    if (!next) return;
    seen.followUps.push(next);
    send(next);
  }
  function act([tool, args, output = '', exitCode = tool === 'bash' ? 0 : null, isError = false]) {
    const call = describeCall({ id: '1', tool, args }, info.workspace);
    const verdict = judgeCall(supervisor, call);
    seen.verdicts.push(verdict.endsTurn ? 'end' : verdict.decision);
    send({ type: 'call.judged', call, verdict });
    const outcome = describeResult({ output, exitCode, isError }, 2000, call.shell?.exitIsAnswer);
    if (verdict.decision === 'allow') send({ type: 'call.finished', call, outcome });
    const notices = supervisor.notices();
    seen.notices.push(...notices.map(({ text }) => text));
    if (notices.length > 0) send({ type: 'notices.delivered', notices });
    return verdict;
  }
  const play = (rounds: number, steps: (round: number) => unknown[][]) => {
    for (let round = 0; round < rounds; round++) steps(round).forEach(act);
    return seen;
  };
  return { ...seen, supervisor, send, act, play };
}

const bash = (command, output = '', exitCode = 0) => ['bash', { command }, output, exitCode];
const read = (file_path, output = `text of ${file_path}`) => ['read', { file_path }, output];
const edit = (old_string, new_string, file_path = 'a.ts') => [
  'edit',
  { file_path, old_string, new_string },
  'Done.',
];
const attempt = (round) => edit(`v${round}`, `v${round + 1}`);
const failing = (round) => [attempt(round), bash('npm test', `FAIL at a.ts:${round}:3 (${round}ms)`, 1)];

describe('healthy work brings no notice', () => {
  it.each([
    ['waiting', 6, () => [bash('sleep 60; cat build.status', 'running')]],
    ['sleeping and looking in turn', 15, () => [bash('sleep 30'), bash('cat build.status', 'running')]],
    ['waiting for a job', 15, () => [['job_output', { job_id: '1' }, 'running']]],
    ['a long wait that moves', 90, (n) => [bash('sleep 5; cat build.status', `${Math.floor(n / 10)}0%`)]],
    [
      'bulk work',
      40,
      (n) => [
        bash('grep -rl old src', 'src/index.ts'),
        bash(`git mv ${n}.js ${n}.ts`),
        edit('.js', '.ts', `${n}.ts`),
      ],
    ],
    ['a changing failure', 40, (n) => [attempt(n), bash('npm test', `FAIL: expected 1, got ${n + 2}`, 1)]],
    ['checks that keep passing', 40, (n) => [attempt(n), bash('npm run lint', 'ok'), bash('npm test', 'ok')]],
    [
      'the same with no exit codes',
      40,
      (n) => [attempt(n), bash('npm test', 'ok', null), bash('git status', 'M', null)],
    ],
    ['searches that find nothing', 40, (n) => [bash(`grep -r name${n} .`, '', 1)]],
    ['a long run', 2000, (n) => [read(`${n}.ts`)]],
    [
      'discarding its own edits',
      10,
      (n) => [attempt(n), bash('node try.js', `${n}`), bash('git checkout a.ts')],
    ],
    ['asking Steersman or the user', 30, () => [['ask_user_question', { question: 'Go on?' }, 'Yes']]],
  ])('%s', (_, rounds, steps) => {
    expect(start().play(rounds, steps)).toMatchObject({ notices: [], followUps: [] });
  });
});

describe('a stall brings one notice with its evidence', () => {
  it.each([
    [
      'two calls in turn',
      () => [['grep', { pattern: 'foo' }, 'a.ts:1'], read('a.ts')],
      /grep .*foo.* same result/,
    ],
    [
      'a failure under another description',
      (n) => [['bash', { command: 'make', description: `Try ${n}` }, 'no rule', 2]],
      /`make` met the same failure/,
    ],
    [
      'results that differ in noise',
      (n) => [bash('node a.js', `0x7ffe00${n}0 in ${n}.5s, pid ${n}`)],
      /same result/,
    ],
    ['edits that undo each other', () => [edit('a', 'b'), edit('b', 'a')], /`edit a.ts` made the same edit/],
    [
      'the same refusal',
      (n) => [['edit', { file_path: 'a.ts', old_string: `${n}` }, 'Not found.', null, true]],
      /met the same refusal/,
    ],
    ['a failure with no exit code', () => [bash('python a.py', 'KeyError: 1', null)], /met the same failure/],
  ])('%s', (_, steps, evidence) => {
    expect(start().play(6, steps).notices).toEqual([expect.stringMatching(evidence)]);
  });

  it('once waiting has used up its own budget', () => {
    const agent = start();
    const poll = () => [bash('sleep 60; cat build.status', 'running')];
    expect(agent.play(20, poll).notices).toEqual([]);
    expect(agent.play(8, poll).notices).toEqual([expect.stringContaining('what you wait for')]);
  });
});

describe('the ladder', () => {
  const same = () => [read('a.ts')];

  it('goes from a notice to refusals, and then ends the turn', () => {
    const { verdicts, notices } = start().play(12, same);
    expect(verdicts).toEqual([...Array(8).fill('allow'), 'deny', 'deny', 'deny', 'end']);
    expect(notices).toHaveLength(1);
  });

  it('refuses nothing but the repeats, and those only until something changes', () => {
    const agent = start();
    agent.play(10, same);
    expect(agent.act(read('b.ts')).decision).toBe('allow');
    expect(agent.act(read('a.ts'))).toMatchObject({
      decision: 'deny',
      reason: expect.stringContaining('Any other'),
    });
    agent.act(attempt(1));
    expect(agent.act(read('a.ts')).decision).toBe('allow');
  });

  it('is cleared by a message from the user', () => {
    const agent = start();
    agent.play(12, same);
    agent.send({ type: 'user.prompted', text: 'Read it again.' });
    expect(agent.play(3, same).verdicts.slice(12)).toEqual(['allow', 'allow', 'allow']);
  });

  it('starts again with a notice after a stretch of progress', () => {
    const agent = start();
    agent.play(9, same);
    agent.play(8, (n) => [read(`${n}.ts`)]);
    const { notices, verdicts } = agent.play(5, same);
    expect([notices.length, verdicts.at(-1)]).toEqual([2, 'allow']);
  });

  it('never refuses a call that is new, and keeps its context small', () => {
    const step = fc
      .tuple(fc.nat(3), fc.nat(2), fc.nat(1))
      .map(
        ([kind, n, code]) =>
          [read(`${n}.ts`), attempt(n), bash('npm test', `${n}`, code), bash('sleep 1')][kind],
      );
    fc.assert(
      fc.property(fc.array(step, { minLength: 60, maxLength: 200 }), (steps) => {
        const agent = start();
        steps.forEach(agent.act);
        expect(agent.act(read('new.ts')).decision).toBe('allow');
        expect(JSON.stringify(agent.supervisor.view(progress).context).length).toBeLessThan(8000);
      }),
      { seed: 5, numRuns: 25 },
    );
  });
});

describe('a check that keeps failing', () => {
  const armed = { type: 'loop.armed', by: 'stall', gates: [{ id: 'stalled-check', command: 'npm test' }] };
  const disarmed = (reason) => ({ type: 'loop.disarmed', reason: expect.stringContaining(reason) });

  it('brings the notice, and arms the loop after six rounds of edits', () => {
    const agent = start();
    agent.play(5, (n) => [read(`${n}.ts`), read(`${n}.md`), ...failing(n)]);
    expect(agent.notices).toEqual([
      expect.stringContaining('`npm test` has failed the same way through 5 rounds'),
    ]);
    expect(agent.followUps).toEqual([]);
    expect(agent.play(1, () => failing(5)).followUps).toEqual([armed]);
  });

  it('arms with the check alone, or with the configured gate that it is', () => {
    const piped = (n) => [bash(`sed -i s/${n}/x/ a.ts && npm test | tail`, '1 failed')];
    expect(start().play(6, piped).followUps).toEqual([armed]);
    const gates = [{ id: 'unit', command: 'npm  test', timeoutMs: 5 }];
    expect(start({ gateRegistry: gates }).play(6, failing).followUps).toEqual([{ ...armed, gates }]);
  });

  it.each([
    ['with no edits between', () => [bash('npm test', 'FAIL', 1)]],
    ['when it is a script that may do anything', (n) => [attempt(n), bash('./deploy.sh', 'FAIL', 1)]],
    ['when its program is missing', (n) => [attempt(n), bash('pytest', 'not found', 127)]],
    ['when the loop is armed already', failing, { type: 'loop.armed', by: 'human', gates: [] }],
  ])('arms nothing %s', (_, steps, before?) => {
    const agent = start();
    if (before) agent.send(before);
    expect(agent.play(10, steps).followUps).toEqual([]);
  });

  it('disarms when the failure ends, and not when a filter hides it', () => {
    const agent = start();
    agent.play(6, failing);
    agent.play(1, () => [bash('npm test | head -1', 'starting'), bash('npm test | tail -1', 'FAIL')]);
    expect(agent.followUps).toEqual([armed]);
    const outcome = describeResult({ output: 'FAIL elsewhere', exitCode: 1 }, 2000);
    agent.send({ type: 'gate.finished', gateId: 'stalled-check', ranBy: 'steersman', outcome });
    expect(agent.followUps).toMatchObject([armed, disarmed('failure that armed it')]);
  });

  it('disarms on a message from the user', () => {
    const agent = start();
    agent.play(6, failing);
    agent.send({ type: 'user.prompted', text: 'Leave it.' });
    expect(agent.followUps).toMatchObject([armed, disarmed('the user')]);
  });
});
