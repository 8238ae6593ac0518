import type { RunReport } from '../../audit/inputs.ts';
import { isInFlight } from '../../audit/run.ts';
import { advance, begin } from '../../embedded.ts';
import type { EventOf } from '../../events.ts';
import { withNotice } from '../../notices.ts';
import { findPacket } from '../audits.ts';
import type { WorkflowEvent } from '../events.ts';
import { byId, listed, unique, without } from '../lists.ts';
import { type Workflow, workflowMachine } from '../machine.ts';
import { dueChecks } from '../task/evidence.ts';
import type { Task } from '../task/task.ts';
import { obstacles } from '../task/wording.ts';
import { promptNotice } from '../wording.ts';
import { findWorkflow, gateRequestId, heldInPlay, type WorkflowsContext } from './context.ts';
import type { Addressed, AuditRequest } from './events.ts';
import { observe } from './runs.ts';

type Update = Partial<WorkflowsContext>;

export function start(context: WorkflowsContext, { plan, at }: EventOf<'workflow.started'>): Update {
  return activate(context, begin(workflowMachine, { plan, limits: context.limits, at }));
}

/** Hands an event to its workflow. The model is told when it was a person's change to a prompt. */
export function forward(context: WorkflowsContext, event: Addressed & { at: number }): Update {
  const before = findWorkflow(context, event.workflowId);
  if (!before) return {};
  const workflow = advance(workflowMachine, before, event);
  if (workflow.context === before.context) return {};
  if (event.type !== 'prompt.revised') return activate(context, workflow);
  const notices = withNotice(
    context.notices,
    `prompt:${event.workflowId}:${event.taskId}`,
    promptNotice(workflow),
  );
  return { ...activate(context, workflow), notices };
}

/** Tells each workflow of the checks whose results have changed or gone stale, and the model of any task that reopens. */
export function followChecks(context: WorkflowsContext): Update {
  let { inPlay, notices } = context;
  const workflows = context.workflows.map((before) => {
    const changed = Object.values(before.context.checks).flatMap((known) => {
      const check = observe(context, known);
      const same =
        check.status === known.status && check.stale === known.stale && check.detail === known.detail;
      return same ? [] : [[check.key, check] as const];
    });
    if (changed.length === 0) return before;
    const after = advance(workflowMachine, before, {
      type: 'checks.changed',
      checks: Object.fromEntries(changed),
      at: 0,
    });
    const reopened = after.context.tasks.filter(
      (task, index) => task.state !== 'verified' && before.context.tasks[index]?.state === 'verified',
    );
    if (reopened.length > 0)
      notices = withNotice(notices, `reopened:${after.context.id}`, reopenedNotice(after, reopened));
    if (before === findWorkflow(context)) inPlay = unique([...inPlay, after.context.id]);
    return after;
  });
  return { workflows, inPlay, notices };
}

/** The gates whose evidence holds a workflow that is in play. */
export const gatesDueAtStop = (context: WorkflowsContext) =>
  heldInPlay(context).flatMap(({ context: { tasks, checks } }) =>
    dueChecks(tasks, checks).flatMap(({ gateId }) => gateId ?? []),
  );

export function awaitGates({ rounds, due }: WorkflowsContext, gateIds: string[]): Update {
  // The ids of requests that are under way must not change.
  return {
    due: unique([...due, ...gateIds]),
    rounds: { ...rounds, gates: rounds.gates + (due.length === 0 ? 1 : 0) },
  };
}

export function dispatch(
  context: WorkflowsContext,
  { workflowId, packetIds, at }: EventOf<'audit.dispatched'>,
): Update {
  const rounds = { ...context.rounds, audits: context.rounds.audits + 1 };
  const request: AuditRequest = { kind: 'audit', id: `audit-${rounds.audits}`, workflowId, packetIds };
  const workflows = observeRuns(context, request, at, () => ({ status: 'dispatched' }));
  return { workflows, rounds, audits: [...context.audits, request] };
}

/** A gate that was cut short is no longer due, and an auditor that was is cancelled. */
export function interrupt(
  context: WorkflowsContext,
  { id, reason, at }: EventOf<'effect.interrupted'>,
): Update {
  const request = byId(context.audits, id);
  if (!request) return { due: context.due.filter((gateId) => gateRequestId(context, gateId) !== id) };
  const workflows = observeRuns(context, request, at, (run) =>
    isInFlight(run)
      ? {
          status: 'cancelled',
          harnessRunId: run.context.report?.harnessRunId,
          error: `It was interrupted: ${reason}`,
        }
      : undefined,
  );
  return { workflows, audits: without(context.audits, id) };
}

function observeRuns(
  { workflows }: WorkflowsContext,
  { workflowId, packetIds }: AuditRequest,
  at: number,
  reportOn: (run: Parameters<typeof isInFlight>[0]) => RunReport | undefined,
): Workflow[] {
  const observeRun = (workflow: Workflow, packetId: string) => {
    const found = findPacket(workflow.context, packetId);
    const report = found && reportOn(found.packet.run);
    if (!report) return workflow;
    const event: WorkflowEvent = {
      type: 'audit.observed',
      packetId,
      report: { ...report, observed: true },
      at,
    };
    return advance(workflowMachine, workflow, event);
  };
  return workflows.map((workflow) =>
    workflow.context.id === workflowId ? packetIds.reduce(observeRun, workflow) : workflow,
  );
}

function activate({ workflows, inPlay }: WorkflowsContext, workflow: Workflow): Update {
  const { id } = workflow.context;
  return {
    workflows: [...workflows.filter(({ context }) => context.id !== id), workflow],
    inPlay: unique([...inPlay, id]),
  };
}

function reopenedNotice({ context }: Workflow, reopened: Task[]): string {
  const why = reopened.slice(0, 1).map((task) => obstacles(task, context));
  return `A check no longer passes, which reopens ${listed(reopened.map(({ id }) => id))} in workflow ${context.id}: HOLD. ${why.join('')}`;
}
