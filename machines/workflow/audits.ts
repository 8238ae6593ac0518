import type { Brief, Packet } from '../audit/context.ts';
import type { AuditPlan, Finding } from '../audit/inputs.ts';
import { auditPipelineMachine, type Pipeline, statusesOf } from '../audit/pipeline.ts';
import { SERIAL_IS_NOT_INDEPENDENT } from '../audit/refusals.ts';
import { ROLES, routeRoles } from '../audit/roles.ts';
import type { RunEvent } from '../audit/run.ts';
import { advance, begin } from '../embedded.ts';
import type { WorkflowContext } from './context.ts';
import { isSerious } from './fields.ts';
import { LEVELS } from './levels.ts';
import { byId, unique, unknownId, upsert } from './lists.ts';
import type { Deviation } from './task/deviations.ts';
import { checkOf, decidingEvidence } from './task/evidence.ts';
import { effectivePrompt, type Task } from './task/task.ts';
import { reopenRefuted } from './task/update.ts';

const MAX_PIPELINES = 500;

/** Assembles an audit's packets. It takes over from those that it supersedes, and inherits what they required. */
export function planAudit(workflow: WorkflowContext, plan: AuditPlan): WorkflowContext {
  const task = byId(workflow.tasks, plan.taskId);
  if (!task) return workflow;
  const id = plan.pipelineId ?? freshPipelineId(workflow);
  const replaced = superseded(workflow, plan);
  const { trigger, executionMode, contextIndependent } = plan;
  const pipeline = begin(auditPipelineMachine, {
    id,
    trigger,
    executionMode,
    contextIndependent,
    ...demands(plan, replaced),
    roles: rolesFor(workflow, task, plan),
    brief: briefFor(workflow, task, plan),
  });
  const earlier = workflow.pipelines.map((old) =>
    replaced.includes(old)
      ? advance(auditPipelineMachine, old, { type: 'pipeline.superseded', by: id })
      : old,
  );
  return { ...workflow, pipelines: [...earlier, pipeline] };
}

export function refuseAuditPlan(workflow: WorkflowContext, plan: AuditPlan): string | undefined {
  const { level, tasks, pipelines } = workflow;
  const budget = LEVELS[level].auditRoles;
  if (budget === 0)
    return `An ${level} workflow has no audits. Check the work yourself, or raise the level with cybersyn_task_update.`;
  const task = byId(tasks, plan.taskId);
  if (!task) return unknownId('task', plan.taskId, tasks);
  if (pipelines.length >= MAX_PIPELINES)
    return `A workflow holds at most ${MAX_PIPELINES} audits. Start another workflow.`;
  if (findPipeline(workflow, plan.pipelineId))
    return `Pipeline "${plan.pipelineId}" exists already. Give a new id, or none.`;
  const roles = rolesFor(workflow, task, plan);
  if (roles.length > budget)
    return `${roles.length} roles are over the budget: ${level} allows ${budget} in one audit. Request fewer.`;
  if (plan.executionMode === 'host-serial-fallback' && plan.contextIndependent)
    return SERIAL_IS_NOT_INDEPENDENT;
  const { qualityRegressionRequired, thresholds } = demands(plan, superseded(workflow, plan));
  if (qualityRegressionRequired && thresholds.baselineQualityScore === undefined) {
    return 'qualityRegressionRequired needs a baseline. Give thresholds.baselineQualityScore.';
  }
  return plan.supersedes ? refuseSuperseding(workflow, plan.supersedes, task) : undefined;
}

/** Moves one packet's run on. Its serious findings become deviations, which reopen a verified task. */
export function advancePacket(workflow: WorkflowContext, packetId: string, step: RunEvent): WorkflowContext {
  const found = findPacket(workflow, packetId);
  const task = found && byId(workflow.tasks, found.pipeline.context.brief.taskId);
  if (!found || !task) return workflow;
  const pipeline = advance(auditPipelineMachine, found.pipeline, { type: 'packet.advanced', packetId, step });
  const pipelines = workflow.pipelines.map((old) => (old === found.pipeline ? pipeline : old));
  const serious = 'report' in step ? (step.report.findings?.filter(isSerious) ?? []) : [];
  if (serious.length === 0) return { ...workflow, pipelines };
  const deviations = serious.reduce(
    (all, finding) => withFinding(all, found.packet, finding),
    task.deviations,
  );
  return reopenRefuted({ ...workflow, pipelines, tasks: upsert(workflow.tasks, { ...task, deviations }) });
}

export const findPipeline = ({ pipelines }: WorkflowContext, id: string | undefined) =>
  pipelines.find(({ context }) => context.id === id);

export function findPacket(
  { pipelines }: WorkflowContext,
  id: string,
): { pipeline: Pipeline; packet: Packet } | undefined {
  for (const pipeline of pipelines) {
    const packet = byId(pipeline.context.packets, id);
    if (packet) return { pipeline, packet };
  }
  return undefined;
}

function freshPipelineId(workflow: WorkflowContext): string {
  let count = workflow.pipelines.length + 1;
  while (findPipeline(workflow, `audit-${count}`)) count++;
  return `audit-${count}`;
}

/** The pipeline that a plan names, and any stale one of its task, which could never be healthy again. */
const superseded = ({ pipelines }: WorkflowContext, { supersedes, taskId }: AuditPlan) =>
  pipelines.filter(
    ({ value, context: { id, stale, brief } }) =>
      value !== 'superseded' && brief.taskId === taskId && (stale || id === supersedes),
  );

function refuseSuperseding(workflow: WorkflowContext, id: string, task: Task): string | undefined {
  const old = findPipeline(workflow, id);
  if (!old)
    return unknownId(
      'pipeline',
      id,
      workflow.pipelines.map(({ context }) => context),
    );
  const { brief, supersededBy } = old.context;
  if (supersededBy) return `Pipeline "${id}" was superseded by "${supersededBy}". Name that one.`;
  if (brief.taskId !== task.id)
    return `Pipeline "${id}" audits task "${brief.taskId}", so its successor must too.`;
  const { operational, effectiveness } = statusesOf(old);
  return operational === 'healthy' && effectiveness !== 'degraded'
    ? `Pipeline "${id}" is healthy. Leave out supersedes.`
    : undefined;
}

function demands(plan: AuditPlan, replaced: Pipeline[]) {
  const all = [plan, ...replaced.map(({ context }) => context)];
  const baselineQualityScore = all
    .map(({ thresholds }) => thresholds.baselineQualityScore)
    .find((score) => score !== undefined);
  return {
    requiredForGate: all.some((audit) => audit.requiredForGate),
    qualityRegressionRequired: all.some((audit) => audit.qualityRegressionRequired),
    thresholds: { ...plan.thresholds, baselineQualityScore },
  };
}

function rolesFor({ level }: WorkflowContext, task: Task, plan: AuditPlan) {
  const riskSignals =
    plan.riskSignals ?? task.deviations.flatMap(({ resolved, labels }) => (resolved ? [] : labels));
  return routeRoles({ ...plan, riskSignals }, LEVELS[level].auditRoles);
}

/** What the plan leaves out comes from the task: its claims, and where their evidence lies, but not how it came out. */
function briefFor({ objective, constraints, checks }: WorkflowContext, task: Task, plan: AuditPlan): Brief {
  const given = (texts: string[] = [], fallback: string[]) =>
    unique(texts.some(Boolean) ? texts.filter(Boolean) : fallback);
  const evidence = task.claims.flatMap((claim) => decidingEvidence(task, claim, checks) ?? []);
  const { text: prompt, revision: promptRevision } = effectivePrompt(task);
  return {
    objective,
    constraints,
    taskId: task.id,
    taskTitle: task.title,
    prompt,
    promptRevision,
    acceptance: given(plan.acceptance, task.claims),
    artifactRefs: given(
      plan.artifactRefs,
      evidence.map(({ artifact }) => artifact),
    ),
    evidenceRefs: given(
      plan.evidenceRefs,
      evidence.map((item) => {
        const check = checkOf(item, checks);
        return `${item.id}, for "${item.claim}": ${check ? `observed by \`${check.command}\`` : `attested by ${item.method}`}`;
      }),
    ),
    maxFindings: plan.maxFindings,
  };
}

function withFinding(deviations: Deviation[], packet: Packet, finding: Finding): Deviation[] {
  const { severity, summary, evidenceRef, recommendation } = finding;
  const description = `${summary} Evidence: ${evidenceRef} Recommended: ${recommendation}`;
  const name = `${packet.id}.${finding.id}`;
  const own = deviations.filter(({ id }) => id.startsWith(name));
  if (
    own.some(
      (known) =>
        known.packetId === packet.id && known.description === description && known.severity === severity,
    )
  ) {
    return deviations;
  }
  // A later report that reuses the finding's id must not overwrite the earlier bad news.
  let id = name;
  for (let count = 2; byId(own, id); count++) id = `${name}-${count}`;
  return [
    ...deviations,
    { id, labels: [ROLES[packet.role].label], severity, description, resolved: false, packetId: packet.id },
  ];
}
