import { auditPipelineMachine } from '../audit/pipeline.ts';
import { advance } from '../embedded.ts';
import type { WorkflowContext } from './context.ts';
import type { PromptChange } from './events.ts';
import { realign, withDependents } from './graph.ts';
import { byId, listed, unknownId } from './lists.ts';
import { refusePromptText } from './prompt-text.ts';
import { effectivePrompt, moved, type PromptRevision, type Task } from './task/task.ts';

/** Adds a revision to a task's prompt, and voids the results of that task and of all that depend on it. */
export function revisePrompt(
  workflow: WorkflowContext,
  change: PromptChange & { at: number },
): WorkflowContext {
  const { taskId, actor, reason, at } = change;
  const edited = byId(workflow.tasks, taskId);
  if (!edited) return workflow;
  const from = effectivePrompt(edited).revision;
  const source = 'text' in change ? 'human' : 'rollback';
  const revision: PromptRevision = {
    revision: from + 1,
    source,
    text: textOf(edited, change) ?? '',
    actor,
    reason,
    at,
  };

  const affected = withDependents(workflow.tasks, taskId);
  const tasks = workflow.tasks.map((task) => {
    if (!affected.has(task.id)) return task;
    const prompts: Task['prompts'] = task === edited ? [...task.prompts, revision] : task.prompts;
    return { ...moved(task, { type: 'prompt.revised' }), prompts, voided: task.evidence.length };
  });
  return {
    ...workflow,
    tasks: realign(tasks),
    pipelines: workflow.pipelines.map((pipeline) =>
      affected.has(pipeline.context.brief.taskId)
        ? advance(auditPipelineMachine, pipeline, { type: 'prompt.revised' })
        : pipeline,
    ),
    promptEdits: [
      ...workflow.promptEdits,
      { taskId, from, to: revision.revision, invalidated: [...affected], at },
    ],
  };
}

export function refusePromptChange(
  { tasks, limits }: WorkflowContext,
  change: PromptChange,
): string | undefined {
  const task = byId(tasks, change.taskId);
  if (!task) return unknownId('task', change.taskId, tasks);
  if (change.reason.trim() === '') return 'A prompt edit needs a reason.';
  const text = textOf(task, change);
  const current = effectivePrompt(task);
  if (text === undefined)
    return `The prompt of task "${task.id}" has no such revision. Choose one from 1 to ${current.revision}.`;
  if (text === current.text)
    return `That is the effective prompt of task "${task.id}" already, so its evidence is kept.`;
  const affected = withDependents(tasks, task.id);
  const running = tasks
    .filter(({ id, state }) => state === 'running' && affected.has(id))
    .map(({ id }) => id);
  if (running.length > 0) {
    return `The edit would void work that is running: ${listed(running)}. Wait, or have the agent set it to ready.`;
  }
  return refusePromptText(task.id, text, limits);
}

const textOf = ({ prompts }: Task, change: PromptChange) =>
  'text' in change ? change.text : prompts[change.rollbackTo - 1]?.text;
