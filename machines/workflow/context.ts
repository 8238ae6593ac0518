import type { Pipeline } from '../audit/pipeline.ts';
import type { Settings } from '../settings/settings.ts';
import type { ItemReport, Level, ModelReport, WorkflowPlan } from './inputs.ts';
import type { CitedChecks } from './task/evidence.ts';
import type { Task } from './task/task.ts';

export type Limits = Pick<Settings, 'workspaceCapacity' | 'maxPromptChars' | 'l4MinimumModels'>;

export interface WorkflowInput {
  plan: WorkflowPlan;
  limits: Limits;
  at: number;
}

export interface BoardItem extends ItemReport {
  updatedAt: number;
}

export interface Model extends ModelReport {
  updatedAt: number;
  /** An earlier model that says the same in other words. */
  restates?: string;
}

/** A person's change to a prompt, and the tasks whose results it voided. */
export interface PromptEdit {
  taskId: string;
  from: number;
  to: number;
  invalidated: string[];
  at: number;
}

export interface WorkflowContext {
  id: string;
  title: string;
  domain: string;
  level: Level;
  objective: string;
  constraints: string[];
  /** Attested evidence proves nothing. */
  requireObserved: boolean;
  limits: Limits;
  /** Counts the changes that a model or a person made. What Steersman observes leaves it alone. */
  revision: number;
  tasks: Task[];
  /** The latest result of each check that evidence cites. */
  checks: CitedChecks;
  board: BoardItem[];
  models: Model[];
  pipelines: Pipeline[];
  promptEdits: PromptEdit[];
}
