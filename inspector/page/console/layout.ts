import type { Task } from '../../../machines/workflow/task/task.ts';

export const NODE = { width: 172, height: 62 };
const GAP = { x: 40, y: 16 };
const MARGIN = 12;

interface Point {
  x: number;
  y: number;
}

/** Puts tasks in one column for each depth, and joins each to what it depends on. */
export function layOutTasks(tasks: Task[]) {
  const rows = new Map<number, number>();
  const places = new Map<string, Point>();
  for (const { id, depth } of tasks) {
    const row = rows.get(depth) ?? 0;
    rows.set(depth, row + 1);
    places.set(id, {
      x: MARGIN + (depth - 1) * (NODE.width + GAP.x),
      y: MARGIN + row * (NODE.height + GAP.y),
    });
  }
  const edges = tasks.flatMap(({ id: to, dependsOn }) =>
    dependsOn.flatMap((from) => {
      const start = places.get(from);
      const end = places.get(to);
      return start && end ? { from, to, path: curve(start, end) } : [];
    }),
  );
  return {
    places,
    edges,
    width: 2 * MARGIN + rows.size * (NODE.width + GAP.x) - GAP.x,
    height: 2 * MARGIN + Math.max(...rows.values()) * (NODE.height + GAP.y) - GAP.y,
  };
}

/** An edge that skips a column runs in the lane beneath its row, or the tasks between would hide it. */
function curve(start: Point, end: Point): string {
  const x1 = start.x + NODE.width;
  const y1 = start.y + NODE.height / 2;
  const x2 = end.x;
  const y2 = end.y + NODE.height / 2;
  const bend = (x: number, from: number, to: number) =>
    `C${x + GAP.x / 2},${from} ${x + GAP.x / 2},${to} ${x + GAP.x - 7},${to} h7`;
  if (x2 - x1 <= GAP.x) return `M${x1},${y1} ${bend(x1, y1, y2)}`;
  const lane = start.y + NODE.height + GAP.y / 2;
  return `M${x1},${y1} ${bend(x1, y1, lane)} H${x2 - GAP.x} ${bend(x2 - GAP.x, lane, y2)}`;
}
