import type { SessionEvent } from '../../events.ts';
import { excerpt } from '../../text/clip.ts';
import { listed } from '../lists.ts';

/** What an event of the control plane says beyond its type, on one line for a person. */
export function workflowHeadline(event: SessionEvent): string | undefined {
  switch (event.type) {
    case 'workflow.started':
      return `${event.plan.workflowId} (${event.plan.level}): ${excerpt(event.plan.title)}`;
    case 'task.updated': {
      const { taskId, status, evidence = [], deviations = [], addTasks = [] } = event;
      const parts = [
        taskId && `${excerpt(taskId)}${status ? ` asks for ${status}` : ''}`,
        ...evidence.map(({ check, status }) => (check ? `observed ${check.status}` : `attested ${status}`)),
        ...deviations.map(({ id, resolved }) => `deviation ${id} ${resolved ? 'resolved' : 'open'}`),
        ...addTasks.map(({ id }) => `new task ${id}`),
      ];
      return listed(parts.flatMap((part) => part || []));
    }
    case 'item.posted':
      return `${event.item.id}: ${excerpt(event.item.content)}`;
    case 'model.proposed':
      return `${event.model.id} ${event.model.status}: ${excerpt(event.model.name)}`;
    case 'prompt.revised':
      return `${event.taskId}, by ${event.actor}: ${excerpt(event.reason)}`;
    case 'audit.planned':
      return `of task ${event.plan.taskId}`;
    case 'audit.dispatched':
      return listed(event.packetIds);
    case 'audit.reported':
    case 'audit.observed':
      return `${event.packetId} ${event.report.status}`;
    default:
      return undefined;
  }
}
