import type { WorkflowContext } from './context.ts';
import type { ItemReport } from './inputs.ts';
import { byId, listed, unknownId } from './lists.ts';

/** The J-workspace is small on purpose, so nothing is evicted for a new item. */
export function refuseItem({ board, tasks, limits }: WorkflowContext, item: ItemReport): string | undefined {
  if (!byId(tasks, item.sourceTaskId)) return unknownId('source task', item.sourceTaskId, tasks);
  if (byId(board, item.id) || board.length < limits.workspaceCapacity) return undefined;
  return `The board is full: its capacity is ${limits.workspaceCapacity} items. Remove or replace one of: ${listed(
    board.map(({ id }) => id),
    20,
  )}.`;
}
