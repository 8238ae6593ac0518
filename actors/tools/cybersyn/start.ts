import { planSchema } from '../../../machines/workflow/inputs.ts';
import { listed } from '../../../machines/workflow/lists.ts';
import { admitted, workflowOf } from '../../session/workflows.ts';
import { trackFiles } from '../../workspace/observe.ts';
import { defineTool } from '../tool.ts';
import { answer } from './answer.ts';

export const startTool = defineTool({
  name: 'cybersyn_start',
  description:
    'Start a task graph whose delivery is held until every claim has evidence; more tools then appear. For work ' +
    'of several dependent parts, or when asked. Take the lowest level that fits. L1: one local job. L2: many like ' +
    'items, a chain of 2 tasks. L3: unlike parts, a chain of 3. L4: a disputed goal, a chain of 4 and competing ' +
    'models. claims: what must be shown true. requireObserved: only checks that ran count.',
  parameters: planSchema,
  async run(plan, session) {
    await session.transact((record) => record(admitted(session, { type: 'workflow.started', plan })));
    await trackFiles(session);
    const { id, level, tasks } = workflowOf(session, plan.workflowId).context;
    const mislabelled = tasks.filter(
      ({ depth, declaredDepth = depth }) => declaredDepth !== Math.min(depth, 4),
    );
    const gates = session.info.settings.gateRegistry.map((gate) => gate.id);
    return answer(
      session,
      id,
      `Started at ${level} with ${tasks.length} ${tasks.length === 1 ? 'task' : 'tasks'}.`,
      mislabelled.length > 0 &&
        `Depth follows from dependsOn: ${listed(mislabelled.map((task) => `${task.id} has ${task.depth}`))}.`,
      gates.length > 0 && `Gates that evidence can cite by gateId: ${listed(gates, 20)}.`,
    );
  },
});
