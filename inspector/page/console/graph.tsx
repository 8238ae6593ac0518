import { useId, useMemo } from 'react';
import type { WorkflowContext } from '../../../machines/workflow/context.ts';
import { claimsPass } from '../../../machines/workflow/task/evidence.ts';
import { layOutTasks, NODE } from './layout.ts';
import { toneOf } from './status.tsx';

interface Props {
  workflow: WorkflowContext;
  selected?: string;
  onSelect(taskId: string): void;
}

/** The tasks, coloured by state, with an arrow from each to those that wait for it. */
export function TaskGraph({ workflow, selected, onSelect }: Props) {
  const { tasks } = workflow;
  const { places, edges, width, height } = useMemo(() => layOutTasks(tasks), [tasks]);
  const arrow = useId();
  return (
    <nav className="card task-graph" aria-label="Task graph">
      <div style={{ width, height }}>
        <svg width={width} height={height} aria-hidden="true">
          <marker
            id={arrow}
            viewBox="0 0 8 8"
            refX="8"
            refY="4"
            markerWidth="5"
            markerHeight="5"
            orient="auto"
          >
            <path d="M0,0 L8,4 L0,8 z" />
          </marker>
          {edges.map(({ from, to, path }) => (
            <path
              key={`${from} ${to}`}
              className="dependency"
              d={path}
              markerEnd={`url(#${arrow})`}
              data-near={from === selected || to === selected}
            />
          ))}
        </svg>
        {tasks.map((task) => {
          const { id, title, state, prompts } = task;
          const isDue = state === 'verified' && !claimsPass(task, workflow);
          return (
            <button
              key={id}
              type="button"
              title={`${id}: ${title}`}
              aria-current={id === selected}
              data-task={state}
              data-tone={toneOf(isDue ? 'stale' : state)}
              style={{ ...NODE, left: places.get(id)?.x, top: places.get(id)?.y }}
              onClick={() => onSelect(id)}
            >
              <strong>{title}</strong>
              <span>
                {isDue ? 'evidence stale' : state} <span className="faint">· prompt {prompts.length}</span>
              </span>
            </button>
          );
        })}
      </div>
    </nav>
  );
}
