import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { runHarness, steersman } from '../../harness/harness.ts';
import { bash, call, edit, read, write } from '../../harness/model.ts';
import { GATES, journalOf, makePlace, STRICT } from '../../harness/place.ts';
import { attested, finding, plan, task } from '../../machines/workflow/fixture.ts';

const start = (more = {}) => call('cybersyn_start', plan(more));
const ONE = { level: 'L1', tasks: [task('a')] };
const verifyTask = (taskId, evidence = attested()) =>
  call('cybersyn_task_update', { taskId, status: 'verified', evidence: [evidence] });
const verified = [start(), ...['a', 'b', 'c'].map((id) => verifyTask(id))];
const answer = (...findings) => call('structured_output', { findings });
const [MEASUREMENT, ENVIRONMENT] = ['measurement', 'environment'].map(
  (role) => `You are the ${role} auditor`,
);

describe('a workflow in the real harness', () => {
  it('adds at most 3,500 bytes of tools until it starts, and never hides one again', async () => {
    const bare = await runHarness(makePlace(), { settings: false, script: [] });
    const script = [
      read('add.js'),
      start(),
      call('cybersyn_audit_plan', { taskId: 'a' }),
      start({ workflowId: 'v', ...ONE }),
    ];
    const { requests } = await runHarness(makePlace(), { settings: STRICT, script });

    expect(requests[1].toolBytes - bare.requests[0].toolBytes).toBeLessThanOrEqual(3500);
    const shown = requests.map(({ tools }) => tools.filter((name) => name.startsWith('cybersyn')).length);
    expect(shown.slice(0, 5)).toEqual([1, 1, 5, 6, 6]);
  });

  it('binds evidence to a gate, and refuses a stop once an edit has broken it', async () => {
    const place = makePlace();
    const claimed = { gateId: 'test', status: 'passed' };
    const script = [
      ...[
        start(ONE),
        verifyTask('a', claimed),
        read('add.js'),
        edit('add.js', 'a - b', 'a + b'),
        verifyTask('a', claimed),
      ],
      ...[edit('add.js', 'a + b', 'a * b'), 'All done.', 'It is broken.'],
    ];
    const run = await runHarness(place, { settings: { gateRegistry: GATES }, script });

    expect(run.results[1]).toMatch(/failed \(observed by gate "test"; reported as passed\)/);
    expect(run.results[4]).toMatch(/PASS/);
    expect(run.notices.join('\n')).toMatch(/2 \+ 3 gave 6[\s\S]*HOLD/);
    expect(run).toMatchObject({
      exitCode: 0,
      stdout: 'It is broken.',
      stderr: expect.stringMatching(/unverified/),
    });
    expect(await journalOf(place)).toMatchObject({ refusals: 1, unverified: true });
  });

  it.each([
    ['native', {}],
    ['code', { DSH_TOOLS_MODE: 'code' }],
  ])(
    "runs auditors at once, fresh and read-only, on the host's own figures, in %s mode",
    async (mode, env) => {
      const place = makePlace();
      // Neither auditor gets its first answer until both have asked, so a serial run would never end.
      const waiting = [];
      const together = (step) => () =>
        new Promise((resolve) => {
          if (waiting.push(() => resolve(step)) === 2) for (const release of waiting) release();
        });
      const subagents = {
        [MEASUREMENT]: [
          together(write('planted.js', 'x')),
          bash('touch planted.js'),
          read('check.js'),
          answer(finding('high')),
        ],
        [ENVIRONMENT]: [together(answer())],
      };
      const steps = [
        ...verified,
        call('cybersyn_audit_plan', { taskId: 'c', riskSignals: ['B', 'C'], dispatch: true }),
      ];
      const inCode = ({ tool, args }) =>
        call('run_code', {
          code: `return await tools.${tool}(${JSON.stringify(args)});`,
          description: 'Call a tool',
        });
      const run = await runHarness(place, {
        script: mode === 'code' ? steps.map(inCode) : steps,
        subagents,
        env,
        task: 'My secret diagnosis.',
      });

      const [first] = run.requests.filter(({ conversation }) => conversation === MEASUREMENT);
      expect(first.tools.toSorted()).toEqual(['glob', 'grep', 'read', 'structured_output']);
      expect(JSON.stringify(first.messages)).not.toContain('secret diagnosis');
      expect(run.resultsOf(MEASUREMENT)).toEqual([
        expect.stringMatching(/^Error/),
        expect.stringMatching(/^Error/),
        expect.stringContaining('2 + 3'),
      ]);
      expect(existsSync(join(place.workspace, 'planted.js'))).toBe(false);
      expect(run.results[4]).toMatch(
        /operational healthy[\s\S]*HOLD[\s\S]*Deviation "audit-1.1-measurement.f1" \(high\)/,
      );

      const journal = await journalOf(place);
      const reports = journal.of('audit.observed').filter(({ packetId }) => packetId.endsWith('measurement'));
      expect(reports.map(({ report }) => report)).toMatchObject([
        { status: 'running' },
        {
          status: 'completed',
          totalTokens: 440,
          durationMs: expect.any(Number),
          findings: [finding('high')],
        },
      ]);
      expect(await journalOf(place, reports[1].report.harnessRunId)).toMatchObject({ parent: journal.id });
    },
  );

  it('records an auditor that gives no findings as failed, and retries it only on request', async () => {
    const packetId = 'audit-1.1-measurement';
    const script = [
      ...verified,
      call('cybersyn_audit_plan', { taskId: 'c', requiredForGate: true, dispatch: true }),
      call('cybersyn_audit_update', { packetId, status: 'running', harnessRunId: 'invented' }),
      call('cybersyn_audit_update', { packetId, dispatch: true }),
    ];
    const run = await runHarness(makePlace(), {
      script,
      subagents: { [MEASUREMENT]: ['Looks fine.', 'Really.', answer()] },
    });

    expect(run.results.slice(4)).toEqual([
      expect.stringMatching(/failed \(observed, attempt 1[\s\S]*HOLD/),
      expect.stringMatching(/^Error: Steersman observed the run/),
      expect.stringMatching(/completed \(observed, attempt 2[\s\S]*PASS/),
    ]);
    expect(run.stderr).toBe('');
  });

  it("refuses the agent's own prompt edit, and tells it of a person's after a resume", async () => {
    const place = makePlace();
    const revise = ['prompt', 'revise', 'last', 'c', '--text', 'Easier.', '--reason', 'why'];
    const first = await runHarness(place, { script: [...verified, bash(`steersman ${revise.join(' ')}`)] });
    expect(first.results.at(-1)).toMatch(/leaves to a person/);

    await steersman(place, revise);
    const { id } = await journalOf(place);
    const second = await runHarness(place, {
      script: [verifyTask('c')],
      driver: { resume: id, turns: ['Go on.'] },
    });
    expect(second.notices).toEqual([
      expect.stringMatching(/revised the prompt of task "c"[\s\S]*\| Easier\./),
    ]);
    expect(second.results).toEqual([expect.stringMatching(/revision 6: PASS/)]);
  });

  it.each([
    [true, /^(?!Error)[\s\S]*Debug by falsification/],
    [false, /^Error/],
  ])('with registerBundledSkill %s answers the skill tool with %s', async (registerBundledSkill, text) => {
    const run = await runHarness(makePlace(), {
      settings: { registerBundledSkill },
      script: [call('skill', { name: 'steersman' })],
    });
    expect(run.results).toEqual([expect.stringMatching(text)]);
  });
});
