import { byId } from '../../../machines/workflow/lists.ts';
import type { WorkflowsContext } from '../../../machines/workflow/session/context.ts';
import { Audits } from '../console/audits.tsx';
import { TaskGraph } from '../console/graph.tsx';
import { Board, Delivery, Models } from '../console/panels.tsx';
import { PromptEditor } from '../console/prompt-editor.tsx';
import { Status } from '../console/status.tsx';
import { TaskRecord } from '../console/task-record.tsx';
import { useRoute } from '../data/hooks.ts';
import { Badge } from '../kit/badge.tsx';
import { Empty } from '../kit/states.tsx';
import { contextOf, type View, type ViewProps } from '../view.ts';

export const workflow: View = { id: 'workflow', title: 'Workflow', Component: Console, actor: 'workflows' };

function Console({ session, moment }: ViewProps) {
  const [route, go] = useRoute();
  const { workflows = [] } = contextOf<WorkflowsContext>(moment, 'workflows') ?? {};
  const shown = workflows.find(({ context }) => context.id === route.workflow) ?? workflows.at(-1);
  if (!shown) return <Empty title="No workflow">The agent starts one with cybersyn_start.</Empty>;

  const { context } = shown;
  const task = byId(context.tasks, route.task ?? '') ?? context.tasks[0];
  return (
    <div className="view console">
      <header>
        <h2>{context.title}</h2>
        <Badge tone="accent">{context.level}</Badge>
        <Badge>{context.domain}</Badge>
        <Badge>revision {context.revision}</Badge>
        {context.requireObserved && <Badge tone="info">observed evidence required</Badge>}
        <span className="grow" />
        {workflows.length > 1 && (
          <select
            className="button"
            aria-label="Workflow"
            value={context.id}
            onChange={({ target }) => go({ workflow: target.value, task: undefined })}
          >
            {workflows
              .map(({ context: { id } }) => id)
              .sort()
              .map((id) => (
                <option key={id}>{id}</option>
              ))}
          </select>
        )}
        <output className="verdict" aria-label="Delivery">
          <Status of={shown.value === 'pass' ? 'PASS' : 'HOLD'} />
        </output>
      </header>
      <p>
        {context.objective}{' '}
        {context.constraints.length > 0 && (
          <span className="faint">Constraints: {context.constraints.join(' · ')}</span>
        )}
      </p>
      <TaskGraph
        workflow={context}
        selected={task?.id}
        onSelect={(id) => go({ workflow: context.id, task: id })}
      />
      {task && (
        <section className="card" aria-label="Task">
          <header>
            <h3>{task.title}</h3>
            <code className="faint">{task.id}</code>
            <Status of={task.state} />
          </header>
          <PromptEditor
            key={`${session.id} ${context.id} ${task.id}`}
            session={session.id}
            workflow={context}
            task={task}
          />
          <TaskRecord workflow={context} task={task} />
        </section>
      )}
      <div className="pair">
        <Delivery workflow={context} />
        <Board workflow={context} />
      </div>
      {context.level === 'L4' && <Models workflow={context} />}
      <Audits pipelines={context.pipelines} />
    </div>
  );
}
