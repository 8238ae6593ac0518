import type { SessionEvent } from '../../../machines/events.ts';
import { workflowHeadline } from '../../../machines/workflow/session/headline.ts';
import type { Description } from '../timeline/row.ts';

const row =
  (title: string, tone?: Description['tone']) =>
  (event: SessionEvent): Description => ({
    title,
    text: workflowHeadline(event),
    tone,
    category: tone ? 'evidence' : 'steps',
  });

/** How the timeline words the events of the control plane. */
export const workflowDescribers = {
  'workflow.started': row('Workflow', 'accent'),
  'task.updated': row('Task', 'accent'),
  'item.posted': row('Posted', 'accent'),
  'model.proposed': row('Model', 'accent'),
  'prompt.revised': row('Prompt edited', 'info'),
  'audit.planned': row('Audit planned', 'accent'),
  'audit.reported': row('Auditor, attested', 'accent'),
  'audit.observed': row('Auditor', 'accent'),
  'audit.dispatched': row('Dispatched'),
  'audit.returned': row('Auditors returned'),
  'gates.requested': row('Gates requested'),
};
