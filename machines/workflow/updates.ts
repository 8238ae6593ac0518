import { runEvent } from '../audit/run.ts';
import { advancePacket, planAudit } from './audits.ts';
import type { WorkflowContext, WorkflowInput } from './context.ts';
import type { WorkflowEvent } from './events.ts';
import { addTasks } from './graph.ts';
import { upsert, without } from './lists.ts';
import { compared } from './models.ts';
import { revisePrompt } from './prompts.ts';
import { reopenRefuted, updateTask } from './task/update.ts';

export function initialContext({ plan, limits, at }: WorkflowInput): WorkflowContext {
  const { workflowId: id, title, level, objective, domain, constraints = [], requireObserved = false } = plan;
  return {
    id,
    title,
    level,
    objective,
    requireObserved,
    limits,
    revision: 1,
    domain: domain || 'general',
    constraints: constraints.filter(Boolean),
    tasks: addTasks([], plan.tasks, at),
    checks: {},
    board: [],
    models: [],
    pipelines: [],
    promptEdits: [],
  };
}

/** What an event that is not refused makes of a workflow. */
export function updated(workflow: WorkflowContext, event: WorkflowEvent): Partial<WorkflowContext> {
  switch (event.type) {
    case 'task.updated':
      return updateTask(workflow, event);
    case 'item.posted':
      return { board: upsert(workflow.board, { ...event.item, updatedAt: event.at }) };
    case 'item.removed':
      return { board: without(workflow.board, event.id) };
    case 'model.proposed':
      return { models: compared(upsert(workflow.models, { ...event.model, updatedAt: event.at })) };
    case 'model.removed':
      return { models: compared(without(workflow.models, event.id)) };
    case 'prompt.revised':
      return revisePrompt(workflow, event);
    case 'audit.planned':
      return planAudit(workflow, event.plan);
    case 'audit.reported':
    case 'audit.observed':
      return advancePacket(workflow, event.packetId, runEvent(event.report, event.at));
    case 'audit.scored':
      return advancePacket(workflow, event.packetId, {
        type: 'run.scored',
        qualityScore: event.qualityScore,
      });
    case 'checks.changed': {
      const checks = { ...workflow.checks, ...event.checks };
      const isBadNews = Object.values(event.checks).some(({ status }) => status !== 'passed');
      return isBadNews ? reopenRefuted({ ...workflow, checks }) : { checks };
    }
  }
}
