import { once } from 'node:events';
import { describe, expect, it } from 'vitest';
import { editPrompt } from '../../../../actors/session/prompts.ts';
import { deviation, finding, task } from '../../../machines/workflow/fixture.ts';
import { openWorkflow } from './fixture.ts';

const PACKET = 'audit-1.1-measurement';
const required = { taskId: 'c', requiredForGate: true };

/** A verified chain, in a host whose subagents end as `endings` say, and then with no findings. */
async function openAudited(...endings) {
  const requests = [];
  async function runSubagent(request) {
    const runId = `run-${requests.push(request)}`;
    request.onStart(runId);
    const ending = endings.shift() ?? { answer: { findings: [] } };
    const run = { runId, stopReason: 'completed', tokens: { input: 7, output: 3 }, durationMs: 5 };
    return { ...run, ...(typeof ending === 'function' ? await ending(request) : ending) };
  }
  const agent = await openWorkflow({ host: { runSubagent } });
  for (const id of 'abc') await agent.verifyTask(id);
  return { ...agent, requests };
}

describe('planning', () => {
  it('returns the packets and starts nobody, and no packet holds the diagnosis', async () => {
    const { tool, requests } = await openAudited();
    await tool('task_update', { taskId: 'c', deviations: [deviation('low', { labels: ['C', 'D'] })] });
    const answer = await tool('audit_plan', { ...required, trigger: 'I suspect the cache' });
    expect(answer).toMatch(
      /No subagent was started[\s\S]*"audit-1.1-environment"[\s\S]*"audit-1.2-integration-regression"/,
    );
    expect(answer).toMatch(
      /Change nothing[\s\S]*\| Do c\.[\s\S]*- c works[\s\S]*- notes.txt[\s\S]*at most 10[\s\S]*HOLD \(audit_audit-1_operational\)/,
    );
    expect(answer).not.toMatch(/cache|leaks/);
    expect(requests).toEqual([]);
  });

  it('is refused at L1', async () => {
    const { refusal } = await openWorkflow({ start: { level: 'L1', tasks: [task('a')] } });
    expect(await refusal('audit_plan', { taskId: 'a' })).toMatch(/L1 workflow has no audits/);
  });

  it('supersedes a pipeline that an upstream edit made stale, and inherits its requirement', async () => {
    const { tool, refusal, session, verifyTask } = await openAudited();
    await tool('audit_plan', { ...required, dispatch: true });
    expect(await refusal('audit_plan', { taskId: 'c', supersedes: 'audit-1' })).toMatch(/is healthy/);
    await editPrompt(session, { taskId: 'b', text: 'Do b anew.', reason: 'why' }, 'test');
    await verifyTask('b');
    expect(await verifyTask('c')).toMatch(/audit audit-1 is stale/);
    expect(await refusal('audit_plan', { taskId: 'a', supersedes: 'audit-1' })).toMatch(/audits task "c"/);
    expect(await tool('audit_plan', { taskId: 'c' })).toMatch(
      /in place of audit-1[\s\S]*HOLD \(audit_audit-2_operational\)/,
    );
    expect(await tool('audit_update', { dispatch: true })).toMatch(/PASS/);
  });

  it('supersedes a pipeline that is over its budget', async () => {
    const { tool } = await openAudited();
    const over = await tool('audit_plan', {
      ...required,
      dispatch: true,
      thresholds: { maximumTotalTokens: 9 },
    });
    expect(over).toMatch(/token_budget fail \(10 of 9 tokens\.\)[\s\S]*supersedes: "audit-1"/);
    expect(await tool('audit_plan', { taskId: 'c', supersedes: 'audit-1', dispatch: true })).toMatch(/PASS/);
  });
});

describe('a dispatched run', () => {
  it('turns serious findings into deviations, though the audit is not required', async () => {
    const { tool, workflow } = await openAudited({
      answer: { findings: [finding('low', 'x'), finding('medium', 'y')] },
    });
    expect(await tool('audit_plan', { taskId: 'c', dispatch: true })).toMatch(
      /operational healthy[\s\S]*HOLD/,
    );
    expect(workflow().context.tasks[2]).toMatchObject({
      state: 'ready',
      deviations: [{ id: `${PACKET}.y`, labels: ['B'] }],
    });
    const deviations = [{ id: `${PACKET}.y`, resolved: true, resolution: 'Added one.' }];
    expect(await tool('task_update', { taskId: 'c', status: 'verified', deviations })).toMatch(/PASS/);
  });

  it('keeps the most serious of too many findings, whatever their ids, and fails grounding on a blank reference', async () => {
    const findings = [finding('low', 'same id'), { ...finding('critical', 'same id'), evidenceRef: ' ' }];
    const { tool } = await openAudited({ answer: { findings } });
    const answer = await tool('audit_plan', { ...required, maxFindings: 1, dispatch: true });
    expect(answer).toMatch(/findings: 1\)\.\n {2}\| f2 \(critical\)[\s\S]*evidence_grounding fail/);
  });

  it('is retried once, only on request, and never overwritten', async () => {
    const { tool, refusal, session, requests } = await openAudited({ stopReason: 'error' }, () =>
      Promise.reject(new Error('No quota.')),
    );
    expect(await tool('audit_plan', { ...required, dispatch: true })).toMatch(
      /failed \(observed, attempt 1, run run-1/,
    );
    await session.beforeStep();
    expect(requests).toHaveLength(1);
    for (const status of ['running', 'completed'])
      expect(await refusal('audit_update', { packetId: PACKET, status, harnessRunId: 'run-1' })).toMatch(
        /cannot overwrite/,
      );
    expect(await tool('audit_update', { packetId: PACKET, dispatch: true })).toMatch(/attempt 2.*No quota/);
    expect(await refusal('audit_update', { packetId: PACKET, dispatch: true })).toMatch(/nothing to run/);
  });

  it("takes an outside judge's score once", async () => {
    const { tool, refusal } = await openAudited();
    const plan = {
      ...required,
      dispatch: true,
      qualityRegressionRequired: true,
      thresholds: { baselineQualityScore: 0.8 },
    };
    expect(await tool('audit_plan', plan)).toMatch(
      /HOLD \(audit_audit-1_effectiveness\)\.\nNext: .*qualityScore/,
    );
    expect(await tool('audit_update', { packetId: PACKET, qualityScore: 0.8 })).toMatch(
      /non-degraded[\s\S]*PASS/,
    );
    expect(await refusal('audit_update', { packetId: PACKET, qualityScore: 1 })).toMatch(/only once/);
  });

  it('is cancelled with the turn', async () => {
    const turn = new AbortController();
    const { tool } = await openAudited(({ signal }) => {
      turn.abort();
      return { stopReason: signal.aborted ? 'aborted' : 'error' };
    });
    expect(await tool('audit_plan', { ...required, dispatch: true }, turn.signal)).toMatch(
      /cancelled \(observed/,
    );
  });

  it('is cancelled, and not run again, when the host died during it', async () => {
    const { session, place, requests } = await openAudited(({ signal }) => once(signal, 'abort'));
    const pending = session.callTool('cybersyn_audit_plan', { ...required, dispatch: true });
    await expect.poll(() => requests).toHaveLength(1);
    await session.recorder.flush();

    const resumed = await openWorkflow({ place, start: false });
    expect(resumed.session.supervisor.requests()).toEqual([]);
    expect(await resumed.tool('inspect')).toMatch(
      /cancelled \(observed, attempt 1, run run-1\)\. It was interrupted/,
    );
    await pending;
  });
});

describe('another executor', () => {
  it('gets the packets where the host has no subagents, and its reports are attested', async () => {
    const { tool, refusal, verifyTask } = await openWorkflow();
    for (const id of 'abc') await verifyTask(id);
    expect(await tool('audit_plan', { ...required, maxFindings: 1, dispatch: true })).toMatch(
      /cannot start subagents here[\s\S]*<packet id=/,
    );
    const run = { packetId: PACKET, harnessRunId: 'r1' };
    await tool('audit_update', { ...run, status: 'running', contextIndependent: true });
    for (const [report, cause] of [
      [{ status: 'dispatched' }, /no step is repeated or reversed/],
      [{ status: 'completed', harnessRunId: 'r2' }, /Keep that harnessRunId/],
      [{ status: 'completed', harnessRunId: '' }, /Give the harnessRunId/],
      [{ status: 'failed' }, /needs its error/],
      [{ status: 'completed', findings: [finding(), finding('low', 'f2')] }, /maxFindings is 1/],
      [{ status: 'completed', findings: [{ ...finding(), evidenceRef: '' }] }, /evidenceRef: expected text/],
    ])
      expect(await refusal('audit_update', { ...run, ...report })).toMatch(cause);
    expect(await tool('audit_update', { ...run, status: 'completed' })).toMatch(
      /completed \(attested[\s\S]*PASS/,
    );
  });

  it('cannot take back a serious finding by a later report', async () => {
    const { tool, workflow } = await openWorkflow();
    await tool('audit_plan', { taskId: 'a' });
    const run = { packetId: PACKET, harnessRunId: 'r1' };
    await tool('audit_update', { ...run, status: 'dispatched', findings: [finding('critical')] });
    await tool('audit_update', { ...run, status: 'running', findings: [finding('critical')] });
    const answer = await tool('audit_update', { ...run, status: 'completed', findings: [finding('medium')] });
    expect(answer).toMatch(/host-serial-fallback.*operational degraded/);
    expect(workflow().context.tasks[0].deviations.map(({ severity }) => severity)).toEqual([
      'critical',
      'medium',
    ]);
  });
});
