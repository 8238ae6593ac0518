import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createActor } from 'xstate';
import {
  deliveryChecks,
  parseSettings,
  refusal,
  refusePlan,
  workflowMachine,
} from '../../../machines/index.ts';
import { openDependencies } from '../../../machines/workflow/graph.ts';
import { hasFallenClaim } from '../../../machines/workflow/task/evidence.ts';
import { attested, deviation, plan, startWorkflow, task } from './fixture.ts';

const edit = (taskId, more = { text: 'Do it better.' }) => ({
  type: 'prompt.revised',
  taskId,
  actor: 'Ada',
  reason: 'why',
  ...more,
});
const check = (status, more = {}) => ({
  key: 'gate:test',
  gateId: 'test',
  command: 'npm test',
  status,
  stale: false,
  ...more,
});
const refused = (more) => refusePlan(plan(more), parseSettings());

describe('a plan', () => {
  it.each([
    ['a cycle', [task('x', 'a'), task('a', 'c'), task('b', 'a'), task('c', 'b')], /cycle: a → c → b → a/],
    ['a self dependency', [task('a', 'a')], /"a" depends on itself/],
    ['an unknown dependency', [task('a', 'toString')], /unknown task "toString"/],
    ['a repeated id', [task('a'), task('a')], /"a" is used twice/],
    ['a blank prompt', [{ ...task('a'), generatedPrompt: ' \n' }], /is blank/],
    [
      'an over-long prompt',
      [{ ...task('a'), generatedPrompt: 'x'.repeat(24_001) }],
      /24001 characters, and maxPromptChars is 24000/,
    ],
  ])('with %s is refused with that cause', (_, tasks, cause) => {
    expect(refused({ level: 'L1', tasks })).toMatch(cause);
  });

  it('must be as large and as deep as its level', () => {
    expect(refused({ level: 'L2', tasks: [task('a'), task('b')] })).toMatch(/L2 needs a task of depth 2/);
    expect(refused({ tasks: [task('a'), task('b', 'a')] })).toMatch(/L3 needs at least 3 tasks/);
    expect(refused({ level: 'L4' })).toMatch(/L4 needs a task of depth 4/);
    expect(refused({})).toBeUndefined();
  });

  it('is admitted on a declared depth, but its depths follow from the dependencies', () => {
    const tasks = [{ ...task('b', 'a'), depth: 1 }, { ...task('a'), depth: 4 }, task('c')];
    expect(refused({ level: 'L4', tasks })).toBeUndefined();
    expect(
      startWorkflow({ tasks })
        .context()
        .tasks.map(({ depth }) => depth),
    ).toEqual([2, 1, 1]);
  });

  it('may be a chain as long as the limit, and no longer', () => {
    const chain = (length) =>
      Array.from({ length }, (_, index) => task(`t${index}`, ...(index ? [`t${index - 1}`] : [])));
    expect(startWorkflow({ tasks: chain(5000).reverse() }).context().tasks[0].depth).toBe(5000);
    expect(refused({ tasks: chain(5001) })).toMatch(/at most 5000 tasks/);
  });
});

describe('a workflow alone', () => {
  it('frees each task when its dependencies are verified, and passes with the last', () => {
    const { verify, states, value, context } = startWorkflow();
    verify('b');
    expect([states(), context().revision]).toEqual([['ready', 'proposed', 'proposed'], 1]);
    verify('a');
    expect([states(), value()]).toEqual([['verified', 'ready', 'proposed'], { hold: 'awaitingTasks' }]);
    verify('b');
    verify('c');
    expect([value(), context().revision]).toEqual(['pass', 4]);
  });

  it.each([
    ['failing evidence', { evidence: [attested('failed')] }],
    [
      'failing evidence under a claim of another wording',
      { evidence: [attested('failed', { claim: 'a is fast' })] },
    ],
    ['a blocking deviation', { deviations: [deviation('medium')] }],
    ['a new claim', { addClaims: ['a is fast'], status: undefined }],
  ])('reopens a verified task on %s, and makes its dependents wait', (_, news) => {
    const { verify, send, states } = startWorkflow();
    verify('a');
    send({ type: 'task.updated', taskId: 'a', status: 'verified', ...news });
    expect(states()).toEqual(['ready', 'proposed', 'proposed']);
  });

  it('is not held by a low deviation', () => {
    const { verify, send, value } = startWorkflow({ level: 'L1', tasks: [task('a')] });
    verify('a');
    send({ type: 'task.updated', taskId: 'a', deviations: [deviation('low')] });
    expect(value()).toBe('pass');
  });

  it('lets no attested pass and no other command talk over a gate that fails', () => {
    const { send, states } = startWorkflow();
    const other = { key: 'command:1', command: 'ls', status: 'passed', stale: false };
    for (const item of [{ check: check('failed') }, attested(), { check: other }]) {
      send({ type: 'task.updated', taskId: 'a', evidence: [item] });
      send({ type: 'task.updated', taskId: 'a', status: 'verified' });
      expect(states()[0]).toBe('ready');
    }
    send({ type: 'checks.changed', checks: { 'gate:test': check('passed') } });
    send({ type: 'task.updated', taskId: 'a', status: 'verified' });
    expect(states()[0]).toBe('verified');
  });

  it('holds on stale evidence without reopening its task or counting a revision', () => {
    const { send, states, value, context } = startWorkflow({ level: 'L1', tasks: [task('a')] });
    send({ type: 'task.updated', taskId: 'a', status: 'verified', evidence: [{ check: check('passed') }] });
    send({ type: 'checks.changed', checks: { 'gate:test': check('passed', { stale: true }) } });
    expect([value(), states(), context().revision]).toEqual([{ hold: 'awaitingEvidence' }, ['verified'], 2]);
  });
});

describe('a prompt edit', () => {
  it('voids its task and the dependents, and a rollback revives nothing', () => {
    const { verify, send, states, context } = startWorkflow();
    for (const id of 'abc') verify(id);
    send(edit('b'));
    expect(states()).toEqual(['verified', 'ready', 'stale']);
    expect(context().promptEdits).toMatchObject([{ from: 1, to: 2, invalidated: ['b', 'c'] }]);

    send(edit('b', { rollbackTo: 1 }));
    expect(context().tasks[1].prompts).toMatchObject([
      { source: 'generated', text: 'Do b.' },
      { source: 'human', text: 'Do it better.', actor: 'Ada', reason: 'why' },
      { source: 'rollback', text: 'Do b.', revision: 3 },
    ]);
    verify('b');
    expect(refusal(context(), { type: 'task.updated', taskId: 'c', status: 'verified', at: 2 })).toMatch(
      /no current evidence/,
    );
  });

  it('is refused while an affected task runs, and for a text or revision that is unfit', () => {
    const { verify, send, context } = startWorkflow();
    verify('a');
    send({ type: 'task.updated', taskId: 'b', status: 'running' });
    expect(refusal(context(), edit('a'))).toMatch(/running: b/);
    expect(refusal(context(), edit('c'))).toBeUndefined();
    expect(refusal(context(), edit('c', { text: 'Do c.' }))).toMatch(/already/);
    expect(refusal(context(), edit('c', { rollbackTo: 0 }))).toMatch(/no such revision/);
  });
});

describe('under any events', () => {
  const taskId = fc.constantFrom('a', 'b', 'c', 'd', 'constructor');
  const status = fc.constantFrom('passed', 'passed', 'passed', 'failed', 'blocked');
  const observed = fc.tuple(status, fc.boolean()).map(([result, stale]) => check(result, { stale }));
  const event = fc.oneof(
    {
      weight: 6,
      arbitrary: fc.record({
        type: fc.constant('task.updated'),
        taskId,
        status: fc.constantFrom(
          'verified',
          'verified',
          'verified',
          'running',
          'ready',
          'blocked',
          'stale',
          undefined,
        ),
        evidence: fc.array(
          fc.oneof(
            status.map((result) => attested(result)),
            observed.map((cited) => ({ check: cited })),
          ),
          { maxLength: 2 },
        ),
      }),
    },
    fc.tuple(taskId, fc.boolean()).map(([id, resolved]) => ({
      type: 'task.updated',
      taskId: id,
      deviations: [deviation('high', { resolved, resolution: 'Done.' })],
    })),
    fc.tuple(taskId, taskId).map(([id, after]) => ({ type: 'task.updated', addTasks: [task(id, after)] })),
    fc.tuple(taskId, fc.string()).map(([id, text]) => edit(id, { text })),
    observed.map((cited) => ({ type: 'checks.changed', checks: { 'gate:test': cited } })),
  );

  it('its chart agrees with its checks, a refusal changes nothing, and it restores from JSON', () => {
    const property = fc.property(
      fc.constantFrom(1, 3),
      fc.array(event, { maxLength: 40, size: 'max' }),
      (size, events) => {
        const { actor, send, context, value } = startWorkflow({
          level: 'L1',
          tasks: plan().tasks.slice(0, size),
        });
        for (const next of events) {
          const before = context();
          const cause = refusal(before, next);
          send(next);
          const after = context();
          if (cause) expect(after).toBe(before);
          else expect(after.revision).toBe(before.revision + (next.type === 'checks.changed' ? 0 : 1));
          expect(value() === 'pass').toBe(deliveryChecks(after).every(({ passed }) => passed));
          expect(after.tasks.filter((one) => one.state === 'verified' && hasFallenClaim(one, after))).toEqual(
            [],
          );
          for (const one of after.tasks.filter(({ state }) => ['ready', 'proposed', 'stale'].includes(state)))
            expect(one.state === 'ready').toBe(openDependencies(after.tasks, one).length === 0);
          for (const [index, { evidence }] of before.tasks.entries())
            expect(after.tasks[index].evidence.slice(0, evidence.length)).toEqual(evidence);
        }
        const snapshot = JSON.parse(JSON.stringify(actor.getPersistedSnapshot()));
        expect(createActor(workflowMachine, { snapshot }).getSnapshot()).toMatchObject({ value: value() });
      },
    );
    fc.assert(property, { seed: 6, numRuns: 150 });
  });
});
