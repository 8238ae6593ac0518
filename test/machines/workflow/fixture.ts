import { createActor } from 'xstate';
import { parseSettings } from '../../../machines/settings/settings.ts';
import { workflowMachine } from '../../../machines/workflow/machine.ts';

export const task = (id: string, ...dependsOn: string[]) => ({
  id,
  title: `Task ${id}`,
  dependsOn,
  generatedPrompt: `Do ${id}.`,
  claims: [`${id} works`],
});

/** The chain a → b → c, at L3. */
export const plan = (more = {}) => ({
  workflowId: 'w',
  title: 'A chain',
  level: 'L3',
  objective: 'Make it work.',
  tasks: [task('a'), task('b', 'a'), task('c', 'b')],
  ...more,
});

export const attested = (status = 'passed', more = {}) => ({
  artifact: 'notes.txt',
  method: 'read it',
  status,
  ...more,
});

export const deviation = (severity = 'high', more = {}) => ({
  id: 'd1',
  labels: ['A'],
  severity,
  description: 'It leaks.',
  ...more,
});

export const finding = (severity = 'high', id = 'f1') => ({
  id,
  severity,
  summary: 'The test skips negatives.',
  evidenceRef: 'check.js',
  recommendation: 'Add one.',
});

/** The workflow machine, running alone. */
export function startWorkflow(more = {}) {
  const actor = createActor(workflowMachine, {
    input: { plan: plan(more), limits: parseSettings(), at: 0 },
  }).start();
  const send = (event) => actor.send({ at: 1, ...event });
  return {
    actor,
    send,
    verify: (taskId: string) =>
      send({ type: 'task.updated', taskId, status: 'verified', evidence: [attested()] }),
    context: () => actor.getSnapshot().context,
    value: () => actor.getSnapshot().value,
    states: () => actor.getSnapshot().context.tasks.map(({ state }) => state),
  };
}
