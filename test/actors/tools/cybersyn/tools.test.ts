import { describe, expect, it } from 'vitest';
import { describeTool, replay, usableTools } from '../../../../actors/index.ts';
import { editPrompt } from '../../../../actors/session/prompts.ts';
import { workflows } from '../../../../machines/index.ts';
import { attested, deviation, plan, task } from '../../../machines/workflow/fixture.ts';
import { openWorkflow } from './fixture.ts';

const item = (id, more = {}) => ({
  id,
  kind: 'goal',
  content: `Remember ${id}.`,
  sourceTaskId: 'a',
  ...more,
});
const model = (id, prediction, more = {}) => ({
  id,
  name: id,
  prediction,
  falsifier: 'It does not.',
  ...more,
});
const L4 = { level: 'L4', tasks: [task('a'), task('b', 'a'), task('c', 'b'), task('d', 'c')] };

it('shows each tool from when it is usable, and all of Steersman in 3,500 bytes before a workflow', async () => {
  const { session, tool } = await openWorkflow({ start: false });
  const described = () => usableTools(session).map((one) => describeTool(one, session.info.settings));
  const shown = () => described().flatMap(({ name }) => /^cybersyn_(.*)/.exec(name)?.[1] ?? []);
  const onTheWire = described().map((description) => ({ type: 'function', function: description }));
  expect(Buffer.byteLength(JSON.stringify(onTheWire))).toBeLessThanOrEqual(3500);
  expect(shown()).toEqual(['start']);

  await tool('start', plan({ ...L4, level: 'L1' }));
  expect(shown()).toEqual(['start', 'task_update', 'workspace_update', 'inspect']);
  await tool('task_update', { level: 'L4' });
  await tool('audit_plan', { taskId: 'a' });
  await tool('start', plan({ workflowId: 'small', level: 'L1' }));
  expect(shown()).toHaveLength(7);
});

it("takes calls with all of the original's arguments, blanks and revisions", async () => {
  const { tool, workflow } = await openWorkflow({ start: false });
  const tasks = ['a', 'b', 'c'].map((id) => ({ ...task(id), depth: 4 }));
  expect(await tool('start', plan({ level: 'L4', domain: 'science', constraints: [], tasks }))).toMatch(
    /Depth follows from dependsOn: a has 1/,
  );
  let expectedRevision = 0;
  const next = (name, args) => tool(name, { workflowId: 'w', expectedRevision: ++expectedRevision, ...args });

  await next('task_update', {
    taskId: 'a',
    status: 'running',
    evidence: [],
    deviations: [deviation('low', { resolved: false, resolution: '' })],
  });
  for (const taskId of 'abc')
    await next('task_update', {
      taskId,
      status: 'verified',
      evidence: [attested('passed', { id: 'e', claim: `${taskId} works` })],
      deviations: [],
    });
  const whole = item('i', {
    scope: 'all',
    priority: 5,
    removalCondition: 'never',
    updatedAt: '2026-01-01T00:00:00Z',
  });
  await next('workspace_update', { action: 'upsert', item: whole });
  await next('workspace_update', { action: 'remove', item: { ...whole, content: '' } });
  for (const id of ['heat', 'wear', 'noise'])
    await next('model_update', {
      action: 'upsert',
      model: model(id, `The ${id} rises`, { assumptions: [], status: 'active', updatedAt: '' }),
    });
  await next('audit_plan', {
    pipelineId: 'p',
    trigger: 'handover',
    taskId: 'c',
    riskSignals: ['B'],
    goalConflict: false,
    requestedRoles: [],
    executionMode: 'harness-workflow',
    contextIndependent: true,
    requiredForGate: true,
    qualityRegressionRequired: true,
    acceptance: ['it works'],
    artifactRefs: [],
    evidenceRefs: ['e'],
    maxFindings: 5,
    thresholds: {
      minimumCompletionRatio: 1,
      maximumFailureRatio: 0,
      maximumQualityDrop: 0.05,
      baselineQualityScore: 0.9,
    },
  });
  const run = {
    pipelineId: 'p',
    packetId: 'p.1-measurement',
    harnessRunId: 'r1',
    findings: [],
    error: '',
    detail: '',
  };
  await next('audit_update', { ...run, status: 'running' });
  const last = await next('audit_update', {
    ...run,
    status: 'completed',
    totalTokens: 5,
    durationMs: 0,
    qualityScore: 0.9,
  });
  expect(last).toMatch(/operational healthy, effectiveness non-degraded[\s\S]*revision 13: PASS/);
  expect(last).toMatch(/0 observed, 3 attested/);
  expect(workflow().context.board).toEqual([]);
});

it('refuses with the cause, and journals nothing', async () => {
  const { tool, refusal } = await openWorkflow({ settings: { workspaceCapacity: 1, maxPromptChars: 20 } });
  await tool('workspace_update', { item: item('one') });
  await tool('task_update', {
    taskId: 'a',
    evidence: [attested('failed', { id: 'e' })],
    deviations: [deviation()],
  });
  const update = (args) => ['task_update', { taskId: 'a', ...args }];
  const cases = [
    ['start', plan(), /"w" exists already/],
    ['start', plan({ workflowId: 'no spaces' }), /workflowId: expected 1 to 64 letters/],
    ['start', plan({ workflowId: 'v', title: ' ' }), /title: expected text that is not blank/],
    [...update({ workflowId: 'other' }), /Unknown workflow "other". Use one of: w/],
    [...update({ taskId: 'z' }), /Unknown task "z"/],
    [...update({ expectedRevision: 2 }), /Revision 2 is stale: workflow "w" is at revision 3/],
    [...update({ taskId: 'b', status: 'running' }), /first verify a/],
    [...update({ status: 'stale' }), /can go to running or blocked or verified/],
    [...update({ status: 'verified' }), /attested as failed[\s\S]*Deviation "d1" \(high\) is open/],
    [...update({ evidence: [attested('passed', { id: 'e' })] }), /has evidence "e" already/],
    [...update({ evidence: [{ status: 'passed' }] }), /needs a gateId or a command, or else/],
    [...update({ evidence: [{ gateId: 'lint' }] }), /Unknown gate "lint"/],
    [...update({ deviations: [{ id: 'd1', resolved: true, resolution: ' ' }] }), /needs a resolution/],
    [...update({ deviations: [{ id: 'd1', severity: 'low' }] }), /cannot be downgraded/],
    [...update({ deviations: [{ id: 'd2' }] }), /needs labels/],
    [...update({ addTasks: [task('x', 'y'), task('y', 'x')] }), /cycle: x → y → x/],
    [...update({ addTasks: [{ ...task('x'), generatedPrompt: 'x'.repeat(21) }] }), /too long/],
    [...update({ level: 'L1' }), /can only be raised/],
    [...update({ level: 'L4' }), /needs a task of depth 4/],
    [...update({ deviation: [deviation()] }), /deviation: unknown key/],
    ['task_update', { status: 'running' }, /Give the taskId/],
    ['workspace_update', { item: item('two') }, /board is full.*one of: one/],
    ['workspace_update', { item: item('one', { sourceTaskId: 'z' }) }, /Unknown source task/],
    ['workspace_update', { item: { id: 'one' } }, /kind: /],
    ['workspace_update', { action: 'remove', item: { id: 'two' } }, /Unknown board item/],
    ['model_update', { model: model('m', 'Rain') }, /at L4 only/],
    [
      'audit_plan',
      { taskId: 'a', requestedRoles: ['goal-spec', 'measurement', 'environment'] },
      /3 roles are over the budget: L3 allows 2/,
    ],
    ['audit_plan', { taskId: 'a', qualityRegressionRequired: true }, /needs a baseline/],
    [
      'audit_plan',
      { taskId: 'a', executionMode: 'host-serial-fallback', contextIndependent: true },
      /cannot be declared independent/,
    ],
    ['audit_update', { packetId: 'p', status: 'running' }, /Unknown pipeline/],
    ['inspect', { taskId: 'z' }, /Unknown task/],
  ];
  for (const [name, args, cause] of cases) expect(await refusal(name, args)).toMatch(cause);
  expect(await tool('workspace_update', { item: item('one', { content: 'Replaced.' }) })).toMatch(
    /1 of 1 items/,
  );
});

it("keeps a session's workflows to itself, with the last one changed as the active one", async () => {
  const { place, tool } = await openWorkflow();
  await tool('start', plan({ workflowId: 'second' }));
  expect(await tool('inspect')).toMatch(/Other workflows: w\.\nWorkflow second/);
  await tool('task_update', { workflowId: 'w', taskId: 'a', status: 'running' });
  expect(await tool('inspect')).toMatch(/Workflow w, revision 2/);
  const other = await openWorkflow({ place, id: 'two', start: false });
  expect(await other.refusal('inspect', { workflowId: 'w' })).toMatch(/has no workflow/);
});

it('holds again when a task is added to finished work', async () => {
  const { tool, verifyTask } = await openWorkflow({ start: { level: 'L1', tasks: [task('a')] } });
  expect(await verifyTask('a')).toMatch(/PASS/);
  expect(await tool('task_update', { addTasks: [task('b', 'a')] })).toMatch(
    /Added b\.\n.*HOLD.*\nNext: work on b/,
  );
});

it('counts competing models by their predictions, rejected ones too', async () => {
  const { tool, verifyTask } = await openWorkflow({ start: L4 });
  for (const id of 'abcd') await verifyTask(id);
  const put = (...args) => tool('model_update', { model: model(...args) });
  await put('one', 'The cache returns stale entries');
  expect(await put('two', 'Outdated entries are returned by the cache')).toMatch(/predicts the same as one/);
  expect(await put('three', 'The disk fills at night')).toMatch(/HOLD \(l4_model_competition\)/);
  expect(await put('two', 'The clock drifts under load', { status: 'rejected' })).toMatch(/PASS/);
  await put('one', 'The cache returns stale entries', { status: 'rejected' });
  expect(await put('three', 'The disk fills at night', { status: 'rejected' })).toMatch(/HOLD/);
});

it('tells rivals that differ in one word from one model under two names', async () => {
  const { tool } = await openWorkflow({ start: L4 });
  const put = (id, name, verb) =>
    tool('model_update', {
      model: model(id, `The gap ${verb} in the new sample after adjustment for site`, { name }),
    });
  await put('one', 'True effect', 'persists');
  expect(await put('two', 'Confounding', 'vanishes')).not.toMatch(/count once/);
  expect(await put('three', 'The effect is true', 'remains')).toMatch(/same as one/);
});

describe('inspecting', () => {
  it("gives the board and the effective prompts, after the model is told of a person's edit", async () => {
    const { steersman, session, tool } = await openWorkflow();
    await tool('workspace_update', { item: item('goal') });
    await editPrompt(
      session,
      { taskId: 'b', text: '\uFEFFDo b\r\nwith care.\r\n', reason: 'It broke.' },
      'test',
    );
    expect(await session.beforeStep()).toMatch(
      /revised the prompt of task "b".*It broke\.\n.*\n\| Do b\n\| with care\.\n.*evidence of b, c/,
    );
    expect(await session.beforeStep()).toBeUndefined();
    expect(await tool('inspect')).toMatch(
      /Remember goal\.[\s\S]*\| Do a\.[\s\S]*\| with care\.[\s\S]*No audit is planned/,
    );

    const { store, charts } = steersman;
    const { supervisor } = await replay(store, await store.session('one'), { charts });
    expect(supervisor.view(workflows).context).toEqual(session.view(workflows).context);
  });

  it('stays bounded for a large graph, and shows any task on request', async () => {
    const tasks = Array.from({ length: 1000 }, (_, index) => task(`t${index}`));
    const { tool } = await openWorkflow({ start: { level: 'L1', tasks } });
    await tool('task_update', { taskId: 't998', status: 'running' });
    const text = await tool('inspect');
    expect(text.length).toBeLessThan(40_000);
    expect(text).toMatch(/Do t998\.[\s\S]*more tasks, each of which taskId shows/);
    expect(await tool('inspect', { taskId: 't999' })).toContain('Do t999.');
  });
});
