import { type Pipeline, statusesOf } from '../audit/pipeline.ts';
import type { WorkflowContext } from './context.ts';
import { listed } from './lists.ts';
import { distinctModels, modelsCompete } from './models.ts';
import { isBlocking } from './task/deviations.ts';
import { checkOf, claimsPass, decidingEvidence } from './task/evidence.ts';

/** One condition of delivery. */
export interface DeliveryCheck {
  id: string;
  passed: boolean;
  detail: string;
}

/** Every condition of delivery, with its reason. The workflow passes when all of them do. */
export function deliveryChecks(workflow: WorkflowContext): DeliveryCheck[] {
  const { tasks, level } = workflow;
  const unverified = tasks.filter(({ state }) => state !== 'verified');
  const unproven = tasks.filter((task) => !claimsPass(task, workflow));
  const blocking = tasks.flatMap(({ deviations }) => deviations.filter(isBlocking));
  return [
    noneOf('all_tasks_verified', unverified, 'Not verified', 'Every task is verified.'),
    noneOf('current_evidence', unproven, 'A claim has no current pass in', 'Every claim passes.'),
    noneOf('blocking_deviations_resolved', blocking, 'Open', 'No deviation blocks.'),
    ...(level === 'L4' ? [modelCheck(workflow)] : []),
    ...auditChecksOf(workflow),
  ];
}

export const lacksModels = (workflow: WorkflowContext) => workflow.level === 'L4' && !modelsCompete(workflow);

export const auditChecksOf = ({ pipelines }: WorkflowContext) => pipelines.flatMap(requiredOf);

/** What delivery requires of one pipeline. */
export function requiredOf(pipeline: Pipeline): DeliveryCheck[] {
  const { id, requiredForGate, qualityRegressionRequired } = pipeline.context;
  if (!requiredForGate || pipeline.value === 'superseded') return [];
  const statuses = statusesOf(pipeline);
  const check = (name: keyof typeof statuses, wanted: string) => ({
    id: `audit_${id}_${name}`,
    passed: statuses[name] === wanted,
    detail: `Its ${name} status is ${statuses[name]}.`,
  });
  return [
    check('operational', 'healthy'),
    ...(qualityRegressionRequired ? [check('effectiveness', 'non-degraded')] : []),
  ];
}

/** How many claims rest on what Steersman observed, and how many on the model's word. */
export function countSupport({ tasks, checks }: WorkflowContext): { observed: number; attested: number } {
  const deciding = tasks.flatMap((task) =>
    task.claims.flatMap((claim) => decidingEvidence(task, claim, checks) ?? []),
  );
  const observed = deciding.filter((item) => checkOf(item, checks)).length;
  return { observed, attested: deciding.length - observed };
}

function modelCheck(workflow: WorkflowContext): DeliveryCheck {
  const active = workflow.models.filter(({ status }) => status === 'active').length;
  const detail = `${distinctModels(workflow).length} distinct models of ${workflow.limits.l4MinimumModels} needed, and ${active} active.`;
  return { id: 'l4_model_competition', passed: modelsCompete(workflow), detail };
}

function noneOf(id: string, culprits: { id: string }[], complaint: string, fine: string): DeliveryCheck {
  const passed = culprits.length === 0;
  return {
    id,
    passed,
    detail: passed ? fine : `${complaint}: ${listed(culprits.map((culprit) => culprit.id))}.`,
  };
}
