import * as z from 'zod/mini';
import type { Change } from '../../../machines/workflow/events.ts';
import { type TaskUpdate, taskUpdateSchema } from '../../../machines/workflow/inputs.ts';
import { dueChecks, isDue } from '../../../machines/workflow/task/evidence.ts';
import { describeUpdate } from '../../../machines/workflow/task/report.ts';
import type { Session } from '../../session/session.ts';
import { admitted, proposeChange, workflowOf } from '../../session/workflows.ts';
import { observeFiles } from '../../workspace/observe.ts';
import { defineTool, Refusal } from '../tool.ts';
import { answer, target, whenAWorkflow } from './answer.ts';
import { cite, rerunDueGates, runGates } from './citations.ts';

export const taskUpdateTool = defineTool({
  name: 'cybersyn_task_update',
  description:
    "Record a task's evidence and deviations, and move it. Evidence with a gateId (which is run for you) or the " +
    'exact command of a check that you ran takes the observed status, and goes stale when files change. Other ' +
    'evidence needs artifact, method and status, and is shown as attested. Labels: A execution, B measurement, ' +
    'C environment, D interaction. addTasks, addClaims and a higher level grow the plan.',
  parameters: z.strictObject({ ...target, ...taskUpdateSchema.shape }),
  isUsable: whenAWorkflow(),
  async run({ workflowId, ...update }, session, signal) {
    const before = workflowOf(session, workflowId).context;
    const { id } = before;
    await bringChecksUpToDate(session, id, update, signal);
    const after = await proposeChange(session, id, () => toChange(session, update));
    const onlyEvidenceHolds = typeof after.value === 'object' && after.value.hold === 'awaitingEvidence';
    const rerun =
      update.status === 'verified' && onlyEvidenceHolds && (await rerunDueGates(session, id, signal));
    return answer(session, id, describeUpdate(before, after.context, update), rerun);
  },
});

const toChange = (session: Session, update: TaskUpdate) =>
  ({
    ...update,
    type: 'task.updated',
    evidence: update.evidence?.map((item) => cite(session, item)),
  }) satisfies Change;

/** Runs the gates that an update names, and those that its task needs to be verified. */
async function bringChecksUpToDate(
  session: Session,
  workflowId: string,
  update: TaskUpdate,
  signal?: AbortSignal,
): Promise<void> {
  const { taskId, status, evidence = [] } = update;
  const toVerify = workflowOf(session, workflowId).context.tasks.filter(
    (task) => status === 'verified' && task.id === taskId && task.evidence.some(({ check }) => check),
  );
  if (toVerify.length === 0 && !evidence.some(({ gateId, command }) => gateId || command)) return;
  // No gate runs for a call that is refused whatever the gate says.
  admitted(session, { ...toChange(session, update), status: undefined, workflowId });
  await observeFiles(session, 'agent');
  const cited = evidence.flatMap((item) => cite(session, item).check ?? []).filter(isDue);
  const due = dueChecks(toVerify, workflowOf(session, workflowId).context.checks);
  await runGates(session, [...evidence, ...cited, ...due], signal);
  // An earlier pass must not stand in for a run that was cut short.
  if (signal?.aborted)
    throw new Refusal('The turn was cancelled before the gates had run. Make the call again.');
}
