import { plural } from '../../../machines/quantities.ts';
import { planSchema } from '../../../machines/workflow/inputs.ts';
import { listed } from '../../../machines/workflow/lists.ts';
import { workflows } from '../../../machines/workflow/session/concern.ts';
import { historyOf } from '../../../machines/workflow/session/runs.ts';
import { admitted, workflowOf } from '../../session/workflows.ts';
import { trackFiles } from '../../workspace/observe.ts';
import { defineTool } from '../tool.ts';
import { answer } from './answer.ts';

/** How far back the journal is read for checks that ran before the first workflow. */
const LOOK_BACK_EVENTS = 1000;

export const startTool = defineTool({
  name: 'cybersyn_start',
  description:
    'Start a task graph whose delivery is held until every claim has evidence; more tools then appear. For work ' +
    'of several dependent parts, or when asked. Take the lowest level that fits. L1: one local job. L2: many like ' +
    'items, a chain of 2 tasks. L3: unlike parts, a chain of 3. L4: a disputed goal, a chain of 4 and competing ' +
    'models. claims: what must be shown true. requireObserved: only checks that ran count.',
  parameters: planSchema,
  async run(plan, session) {
    const earlier = await session.recorder.recent(LOOK_BACK_EVENTS);
    await session.transact((record) => {
      const snapshot = session.view(workflows);
      const history = snapshot.matches('none') ? historyOf(snapshot.context, earlier) : undefined;
      record(admitted(session, { type: 'workflow.started', plan, history }));
    });
    await trackFiles(session);
    const { id, level, tasks } = workflowOf(session, plan.workflowId).context;
    const mislabelled = tasks.filter(
      ({ depth, declaredDepth = depth }) => declaredDepth !== Math.min(depth, 4),
    );
    const gates = session.info.settings.gateRegistry.map((gate) => gate.id);
    return answer(
      session,
      id,
      `Started at ${level} with ${plural(tasks.length, 'task')}.`,
      mislabelled.length > 0 &&
        `Depth follows from dependsOn: ${listed(mislabelled.map((task) => `${task.id} has ${task.depth}`))}.`,
      gates.length > 0 && `Gates that evidence can cite by gateId: ${listed(gates, 20)}.`,
    );
  },
});
