import type { Level } from './inputs.ts';
import type { Task } from './task/task.ts';

/** The least that a plan needs at each level, and the most roles that one of its audits may have. */
export const LEVELS: Record<Level, { tasks: number; depth: number; auditRoles: number }> = {
  L1: { tasks: 1, depth: 1, auditRoles: 0 },
  L2: { tasks: 1, depth: 2, auditRoles: 1 },
  L3: { tasks: 3, depth: 3, auditRoles: 2 },
  L4: { tasks: 3, depth: 4, auditRoles: 3 },
};

/** A declared depth admits a plan to its level too. Everywhere else, depth follows from the dependencies. */
export function refuseLevel(level: Level, tasks: Task[]): string | undefined {
  const least = LEVELS[level];
  if (tasks.length < least.tasks) {
    return `${level} needs at least ${least.tasks} tasks, and there are ${tasks.length}. Add tasks, or choose a lower level.`;
  }
  if (tasks.some(({ depth, declaredDepth = 1 }) => Math.max(depth, declaredDepth) >= least.depth))
    return undefined;
  return `${level} needs a task of depth ${least.depth}: the last of a chain of ${least.depth} that depend on each other. Add dependencies, or choose a lower level.`;
}

export function refuseLowering(current: Level, wanted = current): string | undefined {
  return wanted < current
    ? `The level is ${current}, and can only be raised: lowering it would drop its checks.`
    : undefined;
}
