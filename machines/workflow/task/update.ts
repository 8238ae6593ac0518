import { excerpt } from '../../text/clip.ts';
import type { WorkflowContext } from '../context.ts';
import type { WorkflowEventOf } from '../events.ts';
import { addTasks, openDependencies, realign, refuseTasks } from '../graph.ts';
import { refuseLevel, refuseLowering } from '../levels.ts';
import { byId, repeated, unique, unknownId, upsert } from '../lists.ts';
import { isBlocking, refuseDeviation, withDeviation } from './deviations.ts';
import { type CitedEvidence, claimsPass, type Evidence, hasFallenClaim, type Standards } from './evidence.ts';
import { effectivePrompt, moved, type Task } from './task.ts';
import { whyUnmoved } from './wording.ts';

type Update = WorkflowEventOf<'task.updated'>;

/** Grows the plan, records a task's news, reopens it if that refutes it, and then moves it if its chart allows. */
export function updateTask(before: WorkflowContext, update: Update): WorkflowContext {
  const workflow = grown(before, update);
  const known = byId(workflow.tasks, update.taskId ?? '');
  if (!known) return workflow;
  const { task, checks } = reported(workflow, known, update);
  const tasks = upsert(workflow.tasks, task);
  const turned = (task.state === 'verified') !== (known.state === 'verified');
  const updated = { ...workflow, checks, tasks: turned ? realign(tasks) : tasks };
  return update.evidence?.some(({ check }) => check && check.status !== 'passed')
    ? reopenRefuted(updated)
    : updated;
}

/** Reopens each verified task that the evidence or a deviation now speaks against. */
export function reopenRefuted(workflow: WorkflowContext): WorkflowContext {
  const tasks = workflow.tasks.map((task) =>
    isRefuted(task, workflow) ? moved(task, { type: 'task.refuted' }) : task,
  );
  return { ...workflow, tasks: realign(tasks) };
}

export function refuseUpdate(before: WorkflowContext, update: Update): string | undefined {
  const { taskId, status, evidence = [], deviations = [], addClaims = [], addTasks = [], level } = update;
  const unsound = refuseLowering(before.level, level) ?? refuseTasks(before.tasks, addTasks, before.limits);
  if (unsound) return unsound;
  const workflow = grown(before, update);
  const tooSmall = level && refuseLevel(level, workflow.tasks);
  if (tooSmall) return tooSmall;

  if (taskId === undefined) {
    const concernsTask = status || evidence.length + deviations.length + addClaims.length > 0;
    return concernsTask || !(level || addTasks.length > 0)
      ? 'Give the taskId of the task to update.'
      : undefined;
  }
  const known = byId(workflow.tasks, taskId);
  if (!known) return unknownId('task', taskId, workflow.tasks);
  const malformed = refuseNews(known, update);
  if (malformed || !status) return malformed;

  const { task, checks } = reported(workflow, known, update);
  // Bad news and observations are kept even when the move is not made, or the gate would stay green.
  const mustKeep =
    evidence.some((item) => item.check || item.status !== 'passed') ||
    deviations.some(({ id }) => byId(task.deviations, id)?.resolved === false);
  return task.state === status || mustKeep ? undefined : whyUnmoved({ ...workflow, checks }, task, status);
}

function refuseNews(
  task: Task,
  { evidence = [], deviations = [], addClaims = [] }: Update,
): string | undefined {
  const taken = repeated([...task.evidence, ...evidence].flatMap(({ id }) => id ?? []));
  if (taken)
    return `Task "${task.id}" has evidence "${taken}" already, and evidence is never edited. Give a new id, or none.`;
  const claims = [...task.claims, ...addClaims];
  if (claims.length > 1 && evidence.some(({ claim }) => !claim)) {
    return `Say which claim each item of evidence is for: ${claims.map((claim) => `"${excerpt(claim, 300)}"`).join(', ')}.`;
  }
  if (evidence.some(({ check, artifact, method, status }) => !check && !(artifact && method && status))) {
    return 'Evidence needs a gateId or a command, or else an artifact, a method and a status.';
  }
  const twice = repeated(deviations.map(({ id }) => id));
  if (twice) return `Deviation "${twice}" comes twice. Send it once.`;
  return deviations.map((report) => refuseDeviation(task.deviations, report)).find(Boolean);
}

function grown(
  workflow: WorkflowContext,
  { addTasks: plans = [], level = workflow.level, at }: Update,
): WorkflowContext {
  return {
    ...workflow,
    level,
    tasks: plans.length > 0 ? addTasks(workflow.tasks, plans, at) : workflow.tasks,
  };
}

function reported(workflow: WorkflowContext, known: Task, update: Update) {
  const { status, evidence = [], deviations = [], addClaims = [], at } = update;
  const cited = evidence.flatMap(({ check }) => (check ? [[check.key, check] as const] : []));
  const standards = { ...workflow, checks: { ...workflow.checks, ...Object.fromEntries(cited) } };
  const items = stamp(known, evidence, at);
  // A failure is never filed under a claim that nobody looks at: its claim becomes one of the task's.
  const failedClaims = items.filter((item) => item.status === 'failed').map(({ claim }) => claim);
  let task: Task = {
    ...known,
    claims: unique([...known.claims, ...addClaims, ...failedClaims]),
    evidence: [...known.evidence, ...items],
    deviations: deviations.reduce(withDeviation, known.deviations),
  };
  const dependenciesVerified = openDependencies(workflow.tasks, task).length === 0;
  if (isRefuted(task, standards)) task = moved(task, { type: 'task.refuted', dependenciesVerified });
  if (status && status !== 'proposed' && status !== 'stale') {
    const proven = claimsPass(task, standards) && !task.deviations.some(isBlocking);
    task = moved(task, { type: `${status}.requested`, dependenciesVerified, proven });
  }
  return { task, checks: standards.checks };
}

function stamp(task: Task, reports: CitedEvidence[], at: number): Evidence[] {
  const taken = new Set([...task.evidence, ...reports].map(({ id }) => id));
  let count = task.evidence.length;
  const freshId = (): string => (taken.has(`e${++count}`) ? freshId() : `e${count}`);
  return reports.map(({ id, claim, artifact, method, status, check }) => ({
    id: id ?? freshId(),
    claim: claim ?? task.claims[0] ?? '',
    artifact: artifact ?? check?.command ?? '',
    method: method ?? 'exit code',
    status: check?.status ?? status ?? 'unverified',
    check: check?.key,
    reported: check && check.status !== status ? status : undefined,
    promptRevision: effectivePrompt(task).revision,
    at,
  }));
}

const isRefuted = (task: Task, standards: Standards) =>
  task.state === 'verified' && (hasFallenClaim(task, standards) || task.deviations.some(isBlocking));
