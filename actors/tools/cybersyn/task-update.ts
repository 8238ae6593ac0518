import * as z from 'zod/mini';
import { excerpt } from '../../../machines/text/clip.ts';
import type { WorkflowContext } from '../../../machines/workflow/context.ts';
import { type TaskUpdate, taskUpdateSchema } from '../../../machines/workflow/inputs.ts';
import { byId, listed } from '../../../machines/workflow/lists.ts';
import { RESPONSES } from '../../../machines/workflow/task/deviations.ts';
import { dueChecks } from '../../../machines/workflow/task/evidence.ts';
import { describeEvidence, obstacles, whyUnmoved } from '../../../machines/workflow/task/wording.ts';
import { admitted, proposeChange, workflowOf } from '../../session/workflows.ts';
import { observeFiles } from '../../workspace/observe.ts';
import { defineTool } from '../tool.ts';
import { answer, target, whenAWorkflow } from './answer.ts';
import { cite, runGates } from './citations.ts';

export const taskUpdateTool = defineTool({
  name: 'cybersyn_task_update',
  description:
    "Record a task's evidence and deviations, and move it. Evidence with a gateId (which is run for you) or the " +
    'exact command of a check that you ran takes the observed status, and goes stale when files change. Other ' +
    'evidence needs artifact, method and status, and is shown as attested. Labels: A execution, B measurement, ' +
    'C environment, D interaction. addTasks, addClaims and a higher level grow the plan.',
  parameters: z.object({ ...target, ...taskUpdateSchema.shape }),
  isUsable: whenAWorkflow(),
  async run({ workflowId, ...update }, session, signal) {
    const { id } = workflowOf(session, workflowId).context;
    const change = () => ({
      ...update,
      type: 'task.updated' as const,
      evidence: update.evidence?.map((item) => cite(session, item)),
    });

    const cited = change().evidence?.flatMap(({ check }) => check ?? []) ?? [];
    const restsOnChecks =
      update.status === 'verified' &&
      byId(workflowOf(session, id).context.tasks, update.taskId ?? '')?.evidence.some(({ check }) => check);
    if (cited.length > 0 || restsOnChecks) {
      // No gate runs for a call that is refused whatever the gate says.
      admitted(session, { ...change(), status: undefined, workflowId: id });
      await observeFiles(session, 'agent');
      const { tasks, checks } = workflowOf(session, id).context;
      const due = restsOnChecks
        ? dueChecks(
            tasks.filter((task) => task.id === update.taskId),
            checks,
          )
        : [];
      await runGates(
        session,
        [
          ...(update.evidence ?? []),
          ...cited.filter(({ stale, status }) => stale || status === 'pending'),
          ...due,
        ],
        signal,
      );
    }

    const before = workflowOf(session, id).context;
    const after = await proposeChange(session, id, change);
    return answer(session, id, ...describeUpdate(before, after.context, update));
  },
});

function describeUpdate(before: WorkflowContext, after: WorkflowContext, update: TaskUpdate): string[] {
  const { taskId = '', status, addTasks = [], level, evidence = [], deviations = [] } = update;
  const lines = [
    addTasks.length > 0 ? `Added ${listed(addTasks.map(({ id }) => id))}.` : '',
    level && level !== before.level ? `The level is now ${level}.` : '',
  ];
  const task = byId(after.tasks, taskId);
  if (!task) return lines;

  for (const item of task.evidence.slice(task.evidence.length - evidence.length)) {
    const stray = task.claims.includes(item.claim)
      ? ''
      : ` It counts for nothing: "${excerpt(item.claim)}" is no claim of this task.`;
    lines.push(`Evidence ${describeEvidence(task, item, after.checks)}.${stray}`);
  }
  for (const { id, resolved, labels } of deviations.flatMap(
    (report) => byId(task.deviations, report.id) ?? [],
  )) {
    lines.push(
      `Deviation ${id} is ${resolved ? 'resolved' : `open (${labels.map((label) => RESPONSES[label]).join('; ')})`}.`,
    );
  }
  const reopened = byId(before.tasks, taskId)?.state === 'verified' && task.state !== 'verified';
  if (reopened) lines.push(`That reopens task "${taskId}".`);
  if (status && status !== task.state) return [...lines, whyUnmoved(after, task, status)];
  const wentBadly =
    reopened ||
    task.evidence
      .slice(task.evidence.length - evidence.length)
      .some((item) => item.check && item.status !== 'passed');
  return [...lines, `Task "${taskId}" is ${task.state}.`, wentBadly ? obstacles(task, after) : ''];
}
