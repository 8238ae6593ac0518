import { auditChecks } from '../audit/checks.ts';
import type { Pipeline } from '../audit/pipeline.ts';
import { canStart, isInFlight } from '../audit/run.ts';
import { quoted } from '../quotation.ts';
import type { WorkflowContext } from './context.ts';
import { countSupport, deliveryChecks, requiredOf } from './delivery.ts';
import { byId, listed } from './lists.ts';
import { verdictOf, type Workflow } from './machine.ts';
import { isBlocking } from './task/deviations.ts';
import { claimsPass } from './task/evidence.ts';
import { effectivePrompt, type Task } from './task/task.ts';
import { obstacles } from './task/wording.ts';

/** How every answer ends: the workflow, its revision, PASS or HOLD, and what to do next, less what `said` holds. */
export function standing(workflow: Workflow, said = ''): string {
  const known = new Set(said.split('\n'));
  const [step, ...details] = nextStep(workflow).split('\n');
  return [headline(workflow), `Next: ${step}`, ...details.filter((line) => !known.has(line))].join('\n');
}

export function headline(workflow: Workflow): string {
  const { id, revision } = workflow.context;
  const failing = deliveryChecks(workflow.context).flatMap((check) => (check.passed ? [] : check.id));
  return `Workflow ${id}, revision ${revision}: ${verdictOf(workflow)}${failing.length > 0 ? ` (${listed(failing)})` : ''}.`;
}

function nextStep({ value, context }: Workflow): string {
  if (typeof value === 'string') return delivery(context);
  const { tasks, pipelines, limits } = context;
  switch (value.hold) {
    case 'awaitingResolution':
      return firstOf(
        tasks.filter(({ deviations }) => deviations.some(isBlocking)),
        context,
      );
    case 'awaitingTasks':
      return nextTasks(context);
    case 'awaitingEvidence':
      return firstOf(
        tasks.filter((task) => !claimsPass(task, context)),
        context,
      );
    case 'awaitingModels':
      return `with cybersyn_model_update, give ${limits.l4MinimumModels} models whose predictions differ, and keep one active.`;
    case 'awaitingAudits':
      return pipelines
        .filter((pipeline) => requiredOf(pipeline).some(({ passed }) => !passed))
        .slice(0, 3)
        .map(nextAuditStep)
        .join('\n');
  }
}

/** What the model is told when a person has changed a prompt. */
export function promptNotice(workflow: Workflow): string {
  const { id, tasks, promptEdits, revision } = workflow.context;
  const edit = promptEdits.at(-1);
  const task = edit && byId(tasks, edit.taskId);
  if (!edit || !task) return '';
  const { source, reason, text } = effectivePrompt(task);
  return [
    `The user ${source === 'rollback' ? 'rolled back' : 'revised'} the prompt of task "${task.id}" in workflow ${id}. Reason: ${reason}`,
    `The effective prompt (prompt revision ${edit.to}) is now:`,
    quoted(text),
    `This voids the evidence of ${listed(edit.invalidated)}. The workflow is at revision ${revision}: HOLD. Redo that work from the new prompt, and verify it again.`,
  ].join('\n');
}

/** What a person is told of the prompt edit that they have just made. */
export function describeEdit({ context }: Workflow): string {
  const { taskId, to, invalidated = [] } = context.promptEdits.at(-1) ?? {};
  return `The prompt of ${taskId} is at revision ${to}, which voids the evidence of ${listed(invalidated)}.`;
}

export function describeSupport(workflow: WorkflowContext): string {
  const { observed, attested } = countSupport(workflow);
  return `Claims: ${observed} observed, ${attested} attested.`;
}

function delivery(workflow: WorkflowContext): string {
  const caveat = countSupport(workflow).attested > 0 ? ' Tell the user which claims are only attested.' : '';
  return `deliver. ${describeSupport(workflow)}${caveat}`;
}

function firstOf([task, ...others]: Task[], workflow: WorkflowContext): string {
  const rest = others.length > 0 ? `\nThen see to ${listed(others.map(({ id }) => id))}.` : '';
  return task ? `see to task "${task.id}".\n${obstacles(task, workflow)}${rest}` : '';
}

function nextTasks({ tasks }: WorkflowContext): string {
  const idsIn = (wanted: Task['state']) =>
    listed(
      tasks.filter(({ state }) => state === wanted).map(({ id }) => id),
      5,
    );
  const running = idsIn('running');
  const ready = idsIn('ready');
  if (!running && !ready)
    return `clear what blocks ${idsIn('blocked')} and set it to running, or tell the user what it needs.`;
  const work = running ? `finish ${running}` : `work on ${ready}`;
  return `${work}, then call cybersyn_task_update with the status verified and evidence for each claim.`;
}

function nextAuditStep({ context }: Pipeline): string {
  const { id, packets, stale, brief } = context;
  const replace = `cybersyn_audit_plan {taskId: "${brief.taskId}", supersedes: "${id}"}`;
  if (stale) return `audit ${id} is stale. Plan its successor with ${replace}.`;
  const idsOf = (chosen: typeof packets) => listed(chosen.map((packet) => packet.id));
  const planned = idsOf(packets.filter(({ run }) => run.value === 'planned'));
  if (planned)
    return `have ${planned} run: cybersyn_audit_update with dispatch: true, or with the report of another executor.`;
  const inFlight = idsOf(packets.filter(({ run }) => isInFlight(run)));
  if (inFlight)
    return `await ${inFlight}. Report the end of any that you started with cybersyn_audit_update.`;
  const unscored = idsOf(
    packets.filter(({ run }) => run.value === 'completed' && run.context.report?.qualityScore === undefined),
  );
  if (unscored && context.qualityRegressionRequired) {
    return `have an outside judge score ${unscored}, and give that qualityScore to cybersyn_audit_update.`;
  }
  const wanting = auditChecks(context).filter(({ status }) => status === 'fail' || status === 'unmeasured');
  const lost = idsOf(packets.filter(({ run }) => canStart(run)));
  const retry = lost ? `Retry ${lost} once with cybersyn_audit_update, or replace` : 'Replace';
  return `audit ${id} falls short. ${wanting.map((check) => `${check.id}: ${check.detail}`).join(' ')} ${retry} the audit with ${replace}.`;
}
