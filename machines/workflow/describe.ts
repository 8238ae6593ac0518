import { describePipeline } from '../audit/wording.ts';
import { plural } from '../quantities.ts';
import { quoted } from '../quotation.ts';
import { excerpt } from '../text/clip.ts';
import type { BoardItem, Model, WorkflowContext } from './context.ts';
import { deliveryChecks } from './delivery.ts';
import { listed } from './lists.ts';
import type { Deviation } from './task/deviations.ts';
import { standingOf } from './task/evidence.ts';
import { effectivePrompt, type Task } from './task/task.ts';
import { describeEvidence } from './task/wording.ts';

/** About how much of an answer the tasks, and the audits, may each take. */
const BUDGET_CHARS = 30_000;
const RECENT_EVIDENCE = 20;

/** The order in which tasks get room when not all of them fit. */
const URGENCY: Record<Task['state'], number> = {
  running: 0,
  blocked: 1,
  ready: 2,
  stale: 3,
  proposed: 4,
  verified: 5,
};

/** A whole workflow, for the model. */
export function describeWorkflow(workflow: WorkflowContext): string {
  const { title, level, domain, objective, constraints, requireObserved, board, limits, models, pipelines } =
    workflow;
  const audits = withinBudget(pipelines.toReversed(), describePipeline);
  const olderAudits = pipelines.slice(0, pipelines.length - audits.size).map(({ context }) => context.id);
  return [
    `${title} (${level}, ${domain}${requireObserved ? ', observed evidence required' : ''})`,
    `Objective: ${objective}`,
    ...constraints.map((constraint) => `Constraint: ${constraint}`),
    `Board (${board.length} of ${limits.workspaceCapacity}):${board.length > 0 ? '' : ' empty.'}`,
    ...board.map(describeItem),
    ...models.map(describeModel),
    ...describeTasks(workflow),
    ...(pipelines.length > 0 ? [...audits.values()].reverse() : ['No audit is planned.']),
    ...(olderAudits.length > 0 ? [`Older audits: ${listed(olderAudits)}.`] : []),
    ...deliveryChecks(workflow).map(
      ({ id, passed, detail }) => `Gate check ${id} ${passed ? 'passes' : 'fails'}. ${detail}`,
    ),
  ].join('\n');
}

/** One task with its effective prompt, claims, evidence and deviations. */
export function describeTask(task: Task, workflow: WorkflowContext): string {
  const { id, title, state, depth, dependsOn, claims, evidence, deviations } = task;
  const { revision, source, reason, text } = effectivePrompt(task);
  const older = evidence.length - RECENT_EVIDENCE;
  return [
    `Task ${id} [${state}], depth ${depth}${dependsOn.length > 0 ? `, after ${listed(dependsOn, 20)}` : ''}: ${title}`,
    `  Effective prompt, revision ${revision} (${source}${reason ? `: ${excerpt(reason, 300)}` : ''}):`,
    quoted(text),
    ...claims.map((claim) => `  Claim "${claim}": ${standingOf(task, claim, workflow)}`),
    ...(older > 0 ? [`  ${older} older items of evidence are not shown.`] : []),
    ...evidence
      .slice(-RECENT_EVIDENCE)
      .map(
        (item) =>
          `  Evidence ${describeEvidence(task, item, workflow.checks)}, for "${excerpt(item.claim, 80)}"`,
      ),
    ...deviations.map(describeDeviation),
  ].join('\n');
}

function describeTasks(workflow: WorkflowContext): string[] {
  const { tasks } = workflow;
  const urgentFirst = tasks.toSorted((a, b) => URGENCY[a.state] - URGENCY[b.state]);
  const shown = withinBudget(urgentFirst, (task) => describeTask(task, workflow));
  const rest = urgentFirst.slice(shown.size).map(({ id, state }) => `${id} [${state}]`);
  return [
    ...tasks.flatMap((task) => shown.get(task) ?? []),
    ...(rest.length > 0
      ? [`${plural(rest.length, 'more task')}, each of which taskId shows: ${listed(rest, 200)}.`]
      : []),
  ];
}

function withinBudget<Item>(items: Item[], describe: (item: Item) => string): Map<Item, string> {
  const shown = new Map<Item, string>();
  let spent = 0;
  for (const item of items) {
    if (spent > BUDGET_CHARS) break;
    const text = describe(item);
    shown.set(item, text);
    spent += text.length;
  }
  return shown;
}

const describeItem = ({ id, kind, priority, content, sourceTaskId, scope, removalCondition }: BoardItem) =>
  `  ${id} (${kind}, priority ${priority}, from ${sourceTaskId}, scope: ${scope}, remove: ${removalCondition}): ${content}`;

function describeModel({
  id,
  name,
  status,
  assumptions = [],
  prediction,
  falsifier,
  restates,
}: Model): string {
  const assumes = assumptions.length > 0 ? ` Assumes: ${assumptions.join('; ')}` : '';
  return `Model ${id} [${status}${restates ? `, predicts the same as ${restates}` : ''}]: ${name}.${assumes} Predicts: ${prediction} Falsified by: ${falsifier}`;
}

const describeDeviation = ({ id, labels, severity, description, resolved, resolution }: Deviation) =>
  `  Deviation ${id} (${labels.join('')}, ${severity}, ${resolved ? `resolved: ${excerpt(resolution ?? '', 300)}` : 'open'}): ${excerpt(description, 1000)}`;
