import { refuseRunReport } from '../audit/refusals.ts';
import { auditRunMachine } from '../audit/run.ts';
import { accepts } from '../embedded.ts';
import { findPacket, refuseAuditPlan } from './audits.ts';
import { refuseItem } from './board.ts';
import type { Limits, WorkflowContext } from './context.ts';
import type { WorkflowEvent, WorkflowEventOf } from './events.ts';
import { addTasks, refuseTasks } from './graph.ts';
import type { WorkflowPlan } from './inputs.ts';
import { refuseLevel } from './levels.ts';
import { byId, unknownId } from './lists.ts';
import { refuseModel } from './models.ts';
import { refusePromptChange } from './prompts.ts';
import { refuseUpdate } from './task/update.ts';

/** Why no workflow can start from this plan, if so. */
export function refusePlan({ tasks, level }: WorkflowPlan, limits: Limits): string | undefined {
  return refuseTasks([], tasks, limits) ?? refuseLevel(level, addTasks([], tasks, 0));
}

/** Why a workflow does not take an event, with the next legal step, if so. */
export function refusal(workflow: WorkflowContext, event: WorkflowEvent): string | undefined {
  const { board, models } = workflow;
  const stale = 'expectedRevision' in event && refuseRevision(workflow, event.expectedRevision);
  if (stale) return stale;
  switch (event.type) {
    case 'task.updated':
      return refuseUpdate(workflow, event);
    case 'item.posted':
      return refuseItem(workflow, event.item);
    case 'item.removed':
      return byId(board, event.id) ? undefined : unknownId('board item', event.id, board);
    case 'model.proposed':
      return refuseModel(workflow, event.model);
    case 'model.removed':
      return byId(models, event.id) ? undefined : unknownId('model', event.id, models);
    case 'prompt.revised':
      return refusePromptChange(workflow, event);
    case 'audit.planned':
      return refuseAuditPlan(workflow, event.plan);
    case 'audit.reported':
    case 'audit.observed':
    case 'audit.scored':
      return refusePacketStep(workflow, event);
    case 'checks.changed':
      return undefined;
  }
}

export function refuseRevision({ id, revision }: WorkflowContext, expected = revision): string | undefined {
  if (expected === revision) return undefined;
  return `Revision ${expected} is stale: workflow "${id}" is at revision ${revision}. Inspect what changed, then try again.`;
}

function refusePacketStep(
  workflow: WorkflowContext,
  event: WorkflowEventOf<'audit.reported' | 'audit.observed' | 'audit.scored'>,
): string | undefined {
  const found = findPacket(workflow, event.packetId);
  if (!found)
    return unknownId(
      'packet',
      event.packetId,
      workflow.pipelines.flatMap(({ context }) => context.packets),
    );
  const { pipeline, packet } = found;
  if (event.type !== 'audit.scored') return refuseRunReport(pipeline.context, packet, event.report);
  return accepts(auditRunMachine, packet.run, { type: 'run.scored', qualityScore: event.qualityScore })
    ? undefined
    : `Packet ${packet.id} takes a qualityScore only once, and only when it is completed.`;
}
