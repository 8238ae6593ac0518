import { auditPipelineMachine } from '../../audit/pipeline.ts';
import { auditRunMachine } from '../../audit/run.ts';
import type { Concern, Part } from '../../concern.ts';
import type { GateRequest } from '../../gates/gate.ts';
import { type Workflow, workflowMachine } from '../machine.ts';
import { taskMachine } from '../task/machine.ts';
import { describeSupport, headline, standing } from '../wording.ts';
import { findWorkflow, gateRequestId, heldInPlay } from './context.ts';
import { workflowsMachine } from './machine.ts';

export const workflows: Concern<typeof workflowsMachine> = {
  id: 'workflows',
  version: 1,
  machine: workflowsMachine,
  governsSubagents: true,
  ignores: ({ type }, { value }) => value === 'none' && type !== 'workflow.started',
  objection({ context }) {
    const held = heldInPlay(context);
    if (held.length === 0) return undefined;
    return `${held.map((workflow) => standing(workflow)).join('\n')}\nIf that cannot be done now, tell the user what is still open.`;
  },
  requests({ context }) {
    if (context.due.length === 0) return context.audits;
    const gates = context.gates
      .filter(({ id }) => context.due.includes(id))
      .map((gate): GateRequest => ({ kind: 'gate', id: gateRequestId(context, gate.id), gate }));
    return [...gates, ...context.audits];
  },
  parts: ({ context }) => context.workflows.map(toPart),
  report({ context }) {
    const active = findWorkflow(context);
    return active
      ? `${headline(active)} ${describeSupport(active.context)}`
      : 'No workflow has been started.';
  },
};

function toPart({ value, context }: Workflow): Part {
  const tasks = context.tasks.map((task) => ({
    id: `task:${task.id}`,
    machine: taskMachine,
    value: task.state,
    context: task,
  }));
  const audits = context.pipelines.map((pipeline) => ({
    ...pipeline,
    id: `audit:${pipeline.context.id}`,
    machine: auditPipelineMachine,
    parts: pipeline.context.packets.map(({ id, run }) => ({
      ...run,
      id: `run:${id}`,
      machine: auditRunMachine,
    })),
  }));
  return {
    id: `workflow:${context.id}`,
    machine: workflowMachine,
    value,
    context,
    parts: [...tasks, ...audits],
  };
}
