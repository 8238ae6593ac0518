import { unknownId } from '../lists.ts';
import { refusal, refusePlan } from '../refusals.ts';
import { findWorkflow, type WorkflowsContext } from './context.ts';
import type { Addressed, WorkflowsEvent } from './events.ts';

const MAX_WORKFLOWS = 100;

export type Proposal = Addressed | Extract<WorkflowsEvent, { type: 'workflow.started' }>;

/** Why a session does not take a new workflow, or a change to one, if so. */
export function refuseProposal(context: WorkflowsContext, event: Proposal): string | undefined {
  if (event.type !== 'workflow.started') {
    const workflow = findWorkflow(context, event.workflowId);
    return workflow
      ? refusal(workflow.context, { ...event, at: 0 })
      : noSuchWorkflow(context, event.workflowId);
  }
  const { plan } = event;
  if (findWorkflow(context, plan.workflowId)) {
    return `Workflow "${plan.workflowId}" exists already. Give a new id, or add tasks to it with cybersyn_task_update.`;
  }
  if (context.workflows.length >= MAX_WORKFLOWS) {
    return `A session holds at most ${MAX_WORKFLOWS} workflows. Add tasks to one with cybersyn_task_update.`;
  }
  return refusePlan(plan, context.limits);
}

export function noSuchWorkflow({ workflows }: WorkflowsContext, id = ''): string {
  if (workflows.length === 0)
    return 'This session has no workflow. The agent starts one with cybersyn_start.';
  return unknownId(
    'workflow',
    id,
    workflows.map(({ context }) => context),
  );
}
