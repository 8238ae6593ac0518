import type { Change, Observation } from '../events.ts';
import type { WorkflowPlan } from '../inputs.ts';

/** Asks the runtime to have the host run packets as subagents, all at once. */
export interface AuditRequest {
  kind: 'audit';
  id: string;
  workflowId: string;
  packetIds: string[];
}

/** An event for one of the session's workflows. */
export type Addressed = (Change | Extract<Observation, { type: 'audit.observed' }>) & { workflowId: string };

export type WorkflowsEvent =
  | { type: 'workflow.started'; plan: WorkflowPlan }
  | Addressed
  | { type: 'gates.requested'; gateIds: string[] }
  /** The files that have just been seen to change are what this command's own run left behind. */
  | { type: 'command.wrote'; key: string }
  | { type: 'audit.dispatched'; workflowId: string; packetIds: string[] }
  | { type: 'audit.returned' };
