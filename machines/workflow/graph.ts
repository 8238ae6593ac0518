import type { Limits } from './context.ts';
import { MAX_TASKS, type TaskPlan } from './inputs.ts';
import { listed, repeated } from './lists.ts';
import { refusePromptText } from './prompt-text.ts';
import { createTask, moved, type Task } from './task/task.ts';

type Node = Pick<TaskPlan, 'id' | 'dependsOn'>;

/** Why these tasks cannot join the graph, if so. */
export function refuseTasks(tasks: Task[], plans: TaskPlan[], limits: Limits): string | undefined {
  if (plans.length === 0) return undefined;
  const ids = [...tasks, ...plans].map(({ id }) => id);
  if (ids.length > MAX_TASKS)
    return `A workflow holds at most ${MAX_TASKS} tasks. Start another for the rest.`;
  const known = new Set(ids);
  if (known.size < ids.length) return `Task id "${repeated(ids)}" is used twice. Give each task its own.`;
  for (const { id, dependsOn = [], generatedPrompt } of plans) {
    if (dependsOn.includes(id)) return `Task "${id}" depends on itself. Remove that dependency.`;
    const unknown = dependsOn.find((other) => !known.has(other));
    if (unknown !== undefined)
      return `Task "${id}" depends on the unknown task "${unknown}". Add that task, or remove the dependency.`;
    const unfit = refusePromptText(id, generatedPrompt, limits);
    if (unfit) return unfit;
  }
  const cycle = findCycle(plans, depthsOf(tasks, plans));
  return cycle && `The dependencies form a cycle: ${cycle}. Remove one of them.`;
}

export function addTasks(tasks: Task[], plans: TaskPlan[], at: number): Task[] {
  const depths = depthsOf(tasks, plans);
  return realign([...tasks, ...plans.map((plan) => createTask(plan, depths.get(plan.id) ?? 1, at))]);
}

/** Tells each task whether its dependencies are verified, which frees some and makes others wait again. */
export function realign(tasks: Task[]): Task[] {
  const verified = verifiedIds(tasks);
  return tasks.map((task) =>
    moved(task, {
      type: 'dependencies.changed',
      dependenciesVerified: task.dependsOn.every((id) => verified.has(id)),
    }),
  );
}

export function openDependencies(tasks: Task[], { dependsOn }: Task): string[] {
  if (dependsOn.length === 0) return [];
  const verified = verifiedIds(tasks);
  return dependsOn.filter((id) => !verified.has(id));
}

/** A task's id, and those of all that depend on it, however indirectly. */
export function withDependents(tasks: Task[], id: string): Set<string> {
  const dependents = dependentsOf(tasks);
  const reached = new Set([id]);
  for (const next of reached) for (const dependent of dependents.get(next) ?? []) reached.add(dependent.id);
  return reached;
}

/** Each task's depth. A plan that is in a cycle, or behind one, gets none. There is no recursion, so no chain is too long. */
function depthsOf(tasks: Task[], plans: Node[]): Map<string, number> {
  const depths = new Map(tasks.map(({ id, depth }) => [id, depth]));
  const dependents = dependentsOf(plans);
  const waitsFor = new Map(
    plans.map((plan) => [plan, plan.dependsOn?.filter((id) => !depths.has(id)).length ?? 0]),
  );
  const free = plans.filter((plan) => waitsFor.get(plan) === 0);
  for (const { id, dependsOn = [] } of free) {
    depths.set(id, 1 + dependsOn.reduce((deepest, other) => Math.max(deepest, depths.get(other) ?? 0), 0));
    for (const dependent of dependents.get(id) ?? []) {
      const left = (waitsFor.get(dependent) ?? 0) - 1;
      waitsFor.set(dependent, left);
      if (left === 0) free.push(dependent);
    }
  }
  return depths;
}

function findCycle(plans: Node[], depths: Map<string, number>): string | undefined {
  const stuck = new Map(
    plans.filter(({ id }) => !depths.has(id)).map(({ id, dependsOn }) => [id, dependsOn]),
  );
  const path = new Set<string>();
  let [id] = stuck.keys();
  while (id !== undefined && !path.has(id)) {
    path.add(id);
    id = stuck.get(id)?.find((other) => stuck.has(other));
  }
  if (id === undefined) return undefined;
  const cycle = [...path].slice([...path].indexOf(id));
  return cycle.length > 20 ? listed(cycle, 20) : [...cycle, id].join(' → ');
}

function dependentsOf<Item extends Node>(nodes: Item[]): Map<string, Item[]> {
  const dependents = new Map<string, Item[]>();
  for (const node of nodes) {
    for (const id of node.dependsOn ?? []) {
      const known = dependents.get(id);
      if (known) known.push(node);
      else dependents.set(id, [node]);
    }
  }
  return dependents;
}

const verifiedIds = (tasks: Task[]) =>
  new Set(tasks.filter(({ state }) => state === 'verified').map(({ id }) => id));
