import type { TaskPlan } from '../inputs.ts';
import { unique } from '../lists.ts';
import type { Deviation } from './deviations.ts';
import type { Evidence } from './evidence.ts';
import { nextState, type TaskEvent, type TaskState } from './machine.ts';

export interface PromptRevision {
  revision: number;
  source: 'generated' | 'human' | 'rollback';
  text: string;
  actor: string;
  reason?: string;
  at: number;
}

export interface Task {
  id: string;
  title: string;
  /** The length of the longest chain of dependencies that ends in it. */
  depth: number;
  /** The depth that the plan gave it, if any. */
  declaredDepth?: number;
  dependsOn: string[];
  claims: string[];
  state: TaskState;
  /** The baseline first, and the effective prompt last. */
  prompts: [PromptRevision, ...PromptRevision[]];
  evidence: Evidence[];
  /** How many of its oldest items of evidence a prompt edit has voided. */
  voided: number;
  deviations: Deviation[];
}

export function createTask(plan: TaskPlan, depth: number, at: number): Task {
  return {
    id: plan.id,
    title: plan.title,
    depth,
    declaredDepth: plan.depth,
    dependsOn: unique(plan.dependsOn ?? []),
    claims: unique(plan.claims),
    state: 'proposed',
    prompts: [{ revision: 1, source: 'generated', text: plan.generatedPrompt, actor: 'model', at }],
    evidence: [],
    voided: 0,
    deviations: [],
  };
}

export const effectivePrompt = ({ prompts }: Task) => prompts.at(-1) ?? prompts[0];

/** The task after an event of its chart, and the same object if that moves nothing. */
export function moved(task: Task, event: TaskEvent): Task {
  const state = nextState(task.state, event);
  return state === task.state ? task : { ...task, state };
}
