import { excerpt } from '../../text/clip.ts';
import type { WorkflowContext } from '../context.ts';
import type { TaskUpdate } from '../inputs.ts';
import { byId, listed } from '../lists.ts';
import type { Evidence } from './evidence.ts';
import type { Task } from './task.ts';
import { describeEvidence, obstacles, whyUnmoved } from './wording.ts';

/** What an update that was taken came to, for the model. */
export function describeUpdate(before: WorkflowContext, after: WorkflowContext, update: TaskUpdate): string {
  const { taskId = '', addTasks = [] } = update;
  const task = byId(after.tasks, taskId);
  const reopened = byId(before.tasks, taskId)?.state === 'verified' && task?.state !== 'verified';
  return [
    addTasks.length > 0 && `Added ${listed(addTasks.map(({ id }) => id))}.`,
    after.level !== before.level && `The level is now ${after.level}.`,
    ...(task ? describeNews(after, task, update, reopened) : []),
  ]
    .filter(Boolean)
    .join('\n');
}

function describeNews(workflow: WorkflowContext, task: Task, update: TaskUpdate, reopened: boolean) {
  const { status = task.state, evidence = [], deviations = [] } = update;
  const items = task.evidence.slice(task.evidence.length - evidence.length);
  const needsRemedy =
    reopened ||
    deviations.some(({ resolved }) => !resolved) ||
    items.some((item) => item.check && item.status !== 'passed');
  return [
    ...items.map(
      (item) => `Evidence ${describeEvidence(task, item, workflow.checks)}.${strayRemark(task, item)}`,
    ),
    ...deviations.map(({ id, resolved }) => `Deviation ${id} is ${resolved ? 'resolved' : 'open'}.`),
    reopened && `That reopens task "${task.id}".`,
    ...(status === task.state
      ? [`Task "${task.id}" is ${task.state}.`, needsRemedy && obstacles(task, workflow)]
      : [whyUnmoved(workflow, task, status)]),
  ];
}

const strayRemark = ({ claims }: Task, { claim }: Evidence) =>
  claims.includes(claim) ? '' : ` It counts for nothing: "${excerpt(claim)}" is no claim of this task.`;
