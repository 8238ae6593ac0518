import { describe, expect, it } from 'vitest';
import { createActor } from 'xstate';
import { auditChecks } from '../../../machines/audit/checks.ts';
import { statusesOf } from '../../../machines/audit/pipeline.ts';
import { routeRoles } from '../../../machines/audit/roles.ts';
import { runEvent } from '../../../machines/audit/run.ts';
import { auditPipelineMachine, auditRunMachine } from '../../../machines/index.ts';
import { finding } from '../workflow/fixture.ts';

const step = (status, more = {}) => runEvent({ status, harnessRunId: 'r1', ...more }, 0);

function startPipeline(thresholds = {}, more = { contextIndependent: true }) {
  const input = {
    id: 'p',
    roles: ['measurement', 'environment'],
    brief: { promptRevision: 1 },
    thresholds: {
      minimumCompletionRatio: 1,
      maximumFailureRatio: 0.5,
      maximumQualityDrop: 0.05,
      ...thresholds,
    },
    ...more,
  };
  const actor = createActor(auditPipelineMachine, { input }).start();
  const { packets } = actor.getSnapshot().context;
  const report = (index, ...args) =>
    actor.send({ type: 'packet.advanced', packetId: packets[index].id, step: step(...args) });
  return {
    actor,
    report,
    complete: (first = {}, second = first) =>
      [first, second].forEach((figures, index) => void report(index, 'completed', figures)),
    statuses: () => Object.values(statusesOf(actor.getSnapshot())),
    checks: () =>
      Object.fromEntries(auditChecks(actor.getSnapshot().context).map(({ id, status }) => [id, status])),
  };
}

describe('an audit run', () => {
  function play(...steps) {
    const actor = createActor(auditRunMachine).start();
    for (const next of steps) actor.send(typeof next === 'string' ? step(next) : next);
    const { value, context } = actor.getSnapshot();
    return [value, context.attempt, context.history.length];
  }

  it('may skip steps, but not repeat or reverse one', () => {
    expect(play('completed')).toEqual(['completed', 1, 1]);
    expect(play('running', 'running', 'dispatched')).toEqual(['running', 1, 1]);
    expect(play('completed', 'failed', 'running')).toEqual(['completed', 1, 1]);
  });

  it('keeps its run id within an attempt, and has one retry', () => {
    const other = (status) => step(status, { harnessRunId: 'r2' });
    expect(play('running', other('completed'))).toEqual(['running', 1, 1]);
    expect(play('failed', 'completed')).toEqual(['failed', 1, 1]);
    expect(play('failed', other('running'), other('cancelled'), 'running')).toEqual(['cancelled', 2, 3]);
  });

  it('takes no report once it has been observed', () => {
    expect(play(step('running', { observed: true }), 'completed')).toEqual(['running', 1, 1]);
    expect(play(step('failed', { observed: true }), 'running')).toEqual(['failed', 1, 1]);
  });
});

describe('an audit pipeline', () => {
  it('is unmeasured until it is settled, and then healthy whatever it found', () => {
    const { report, statuses, checks } = startPipeline();
    report(0, 'completed', { findings: [finding('critical')] });
    expect(statuses()).toEqual(['unmeasured', 'unmeasured']);
    report(1, 'completed');
    expect(statuses()).toEqual(['healthy', 'unmeasured']);
    expect(checks()).toEqual({
      context_independence: 'pass',
      prompt_freshness: 'pass',
      role_completion: 'pass',
      run_failure_ratio: 'pass',
      evidence_grounding: 'pass',
      token_budget: 'not-applicable',
      duration_budget: 'not-applicable',
      quality_regression: 'not-applicable',
    });
  });

  it('counts a retried attempt among the failures and against the budgets', () => {
    const { report, complete, checks } = startPipeline({
      maximumFailureRatio: 0.3,
      maximumTotalTokens: 250,
      maximumDurationMs: 30,
    });
    const figures = { totalTokens: 100, durationMs: 10 };
    report(0, 'failed', figures);
    report(0, 'running');
    complete(figures);
    expect(checks()).toMatchObject({
      role_completion: 'pass',
      run_failure_ratio: 'fail',
      token_budget: 'fail',
      duration_budget: 'pass',
    });
  });

  it('never passes a budget with a figure missing', () => {
    const { complete, statuses } = startPipeline({ maximumTotalTokens: 1000 });
    complete({ totalTokens: 1 }, {});
    expect(statuses()[0]).toBe('unmeasured');
  });

  it.each([
    [0.85, 'non-degraded'],
    [0.84, 'degraded'],
    [undefined, 'unmeasured'],
  ])('with a score of %s against 0.9 is %s, and healthy all the same', (qualityScore, effectiveness) => {
    const { complete, statuses } = startPipeline({ baselineQualityScore: 0.9 });
    complete({ qualityScore });
    expect(statuses()).toEqual(['healthy', effectiveness]);
  });

  it.each([
    [{}, {}, 'fail'],
    [{}, { contextIndependent: true }, 'pass'],
    [{ executionMode: 'harness-workflow' }, {}, 'pass'],
    [{ executionMode: 'harness-subagent', contextIndependent: false }, {}, 'fail'],
    [{ executionMode: 'host-serial-fallback' }, { observed: true }, 'pass'],
  ])('planned with %j and run with %j has independence: %s', (declared, reported, status) => {
    const { complete, checks } = startPipeline({}, declared);
    complete(reported);
    expect(checks().context_independence).toBe(status);
  });

  it('is degraded by a prompt edit, and can then be superseded', () => {
    const { actor, complete, statuses } = startPipeline();
    complete();
    actor.send({ type: 'prompt.revised' });
    expect(statuses()[0]).toBe('degraded');
    actor.send({ type: 'pipeline.superseded', by: 'q' });
    expect(actor.getSnapshot().value).toBe('superseded');
  });
});

it.each([
  [{}, 3, ['measurement']],
  [{ riskSignals: ['D', 'A', 'B', 'C'] }, 3, ['integration-regression', 'measurement', 'environment']],
  [{ riskSignals: ['C', 'D'], goalConflict: true }, 2, ['goal-spec', 'environment']],
  [{ requestedRoles: ['environment', 'environment'], goalConflict: true }, 2, ['environment']],
])('routes %j within a budget of %i to %j', (signals, budget, roles) => {
  expect(routeRoles(signals, budget)).toEqual(roles);
});
