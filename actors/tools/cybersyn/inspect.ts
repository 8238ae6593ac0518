import * as z from 'zod/mini';
import { describeTask, describeWorkflow } from '../../../machines/workflow/describe.ts';
import { byId, listed, unknownId } from '../../../machines/workflow/lists.ts';
import { workflows } from '../../../machines/workflow/session/concern.ts';
import { dueChecks } from '../../../machines/workflow/task/evidence.ts';
import { workflowOf } from '../../session/workflows.ts';
import { defineTool, Refusal } from '../tool.ts';
import { answer, observeEvidence, target, whenAWorkflow } from './answer.ts';
import { runGates } from './citations.ts';

export const inspectTool = defineTool({
  name: 'cybersyn_inspect',
  description:
    'Read a workflow back: tasks with their effective prompts and evidence, the board, models, audits and the ' +
    'delivery gate. Gates with stale evidence are run again first. Call it before you say that the work is done.',
  parameters: z.object({ workflowId: target.workflowId, taskId: z.optional(z.string()) }),
  isUsable: whenAWorkflow(),
  async run({ workflowId, taskId }, session, signal) {
    const { id, tasks } = workflowOf(session, workflowId).context;
    if (taskId && !byId(tasks, taskId)) throw new Refusal(unknownId('task', taskId, tasks));
    await observeEvidence(session, id);
    await runGates(session, dueChecks(tasks, workflowOf(session, id).context.checks), signal);

    const { context } = workflowOf(session, id);
    const task = byId(context.tasks, taskId ?? '');
    const others = session
      .view(workflows)
      .context.workflows.flatMap((other) => (other.context.id === id ? [] : other.context.id));
    return answer(
      session,
      id,
      task ? describeTask(task, context) : describeWorkflow(context),
      others.length > 0 && `Other workflows: ${listed(others, 20)}.`,
    );
  },
});
