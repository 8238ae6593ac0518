import { expect, test } from 'vitest';
import { createActor } from 'xstate';
import { taskMachine } from '../../../machines/index.ts';
import { nextState } from '../../../machines/workflow/task/machine.ts';

const reachable = (state, facts) =>
  ['ready', 'running', 'blocked', 'verified'].filter(
    (to) => to !== state && nextState(state, { type: `${to}.requested`, ...facts }) === to,
  );

test.each([
  ['proposed', ['blocked']],
  ['ready', ['running', 'blocked', 'verified']],
  ['running', ['ready', 'blocked', 'verified']],
  ['blocked', ['ready', 'running']],
  ['verified', []],
  ['stale', ['ready', 'blocked']],
])('from %s the model may ask for %j', (state, targets) => {
  expect(reachable(state, { dependenciesVerified: true, proven: true })).toEqual(targets);
  expect(reachable(state, { dependenciesVerified: true })).toEqual(targets.filter((to) => to !== 'verified'));
  expect(reachable(state, { proven: true })).toEqual(targets.filter((to) => to === 'blocked'));
});

test('runs alone, through being verified, refuted and voided', () => {
  const actor = createActor(taskMachine).start();
  const after = (type) => {
    actor.send({ type, dependenciesVerified: true, proven: true });
    return actor.getSnapshot().value;
  };
  const events = ['dependencies.changed', 'verified.requested', 'task.refuted', 'prompt.revised'];
  expect(events.map(after)).toEqual(['ready', 'verified', 'ready', 'stale']);
});
