import type { AuditPlan, RunReport } from '../audit/inputs.ts';
import type { ItemReport, ModelReport, TaskUpdate } from './inputs.ts';
import type { CitedChecks, CitedEvidence } from './task/evidence.ts';

/** A person's new text for a prompt, or the number of the revision to go back to. */
export type PromptChange = { taskId: string; actor: string; reason: string } & (
  | { text: string }
  | { rollbackTo: number }
);

/** What a model or a person asks of a workflow. Each is refused whole, or adds 1 to its revision. */
export type Change = { expectedRevision?: number } & (
  | ({ type: 'task.updated'; evidence?: CitedEvidence[] } & Omit<TaskUpdate, 'evidence'>)
  | { type: 'item.posted'; item: ItemReport }
  | { type: 'item.removed'; id: string }
  | { type: 'model.proposed'; model: ModelReport }
  | { type: 'model.removed'; id: string }
  | ({ type: 'prompt.revised' } & PromptChange)
  | { type: 'audit.planned'; plan: AuditPlan }
  | { type: 'audit.reported'; packetId: string; report: RunReport }
  | { type: 'audit.scored'; packetId: string; qualityScore: number }
);

/** What Steersman saw for itself. */
export type Observation =
  | { type: 'checks.changed'; checks: CitedChecks }
  | { type: 'audit.observed'; packetId: string; report: RunReport };

export type WorkflowEvent = (Change | Observation) & { at: number };

export type WorkflowEventOf<Type extends WorkflowEvent['type']> = Extract<WorkflowEvent, { type: Type }>;
