import { assign, setup } from 'xstate';
import type { Embedded } from '../embedded.ts';
import type { WorkflowContext, WorkflowInput } from './context.ts';
import { auditChecksOf, lacksModels } from './delivery.ts';
import type { WorkflowEvent } from './events.ts';
import { refusal } from './refusals.ts';
import { isBlocking } from './task/deviations.ts';
import { claimsPass } from './task/evidence.ts';
import { initialContext, updated } from './updates.ts';

const change = { guard: 'isLegal', target: '.judging', actions: ['update', 'countRevision'] } as const;
const observation = { guard: 'isLegal', target: '.judging', actions: 'update' } as const;

/**
 * A task graph and its delivery gate, which is judged anew after every change. `refusePlan` says whether an input is
 * sound, and `refusal` why an event is ignored.
 *
 * @example
 * const workflow = createActor(workflowMachine, { input: { plan, limits: parseSettings(), at: 0 } }).start();
 * workflow.send({ type: 'task.updated', taskId: 'build', status: 'running', at: 1 });
 * workflow.getSnapshot().matches('hold'); // true
 */
export const workflowMachine = setup({
  types: { context: {} as WorkflowContext, events: {} as WorkflowEvent, input: {} as WorkflowInput },
  guards: {
    isLegal: ({ context, event }) => refusal(context, event) === undefined,
    aDeviationBlocks: ({ context }) => context.tasks.some(({ deviations }) => deviations.some(isBlocking)),
    aTaskIsUnverified: ({ context }) => context.tasks.some(({ state }) => state !== 'verified'),
    evidenceIsStale: ({ context }) => context.tasks.some((task) => !claimsPass(task, context)),
    lacksModels: ({ context }) => lacksModels(context),
    anAuditHolds: ({ context }) => auditChecksOf(context).some(({ passed }) => !passed),
  },
  actions: {
    update: assign(({ context, event }) => updated(context, event)),
    countRevision: assign({ revision: ({ context }) => context.revision + 1 }),
  },
}).createMachine({
  id: 'workflow',
  context: ({ input }) => initialContext(input),
  initial: 'judging',
  states: {
    judging: {
      always: [
        { guard: 'aDeviationBlocks', target: 'hold.awaitingResolution' },
        { guard: 'aTaskIsUnverified', target: 'hold.awaitingTasks' },
        { guard: 'evidenceIsStale', target: 'hold.awaitingEvidence' },
        { guard: 'lacksModels', target: 'hold.awaitingModels' },
        { guard: 'anAuditHolds', target: 'hold.awaitingAudits' },
        { target: 'pass' },
      ],
    },
    hold: {
      initial: 'awaitingTasks',
      states: {
        awaitingResolution: {},
        awaitingTasks: {},
        awaitingEvidence: {},
        awaitingModels: {},
        awaitingAudits: {},
      },
    },
    pass: {},
  },
  on: {
    'task.updated': change,
    'item.posted': change,
    'item.removed': change,
    'model.proposed': change,
    'model.removed': change,
    'prompt.revised': change,
    'audit.planned': change,
    'audit.reported': change,
    'audit.scored': change,
    'audit.observed': observation,
    'checks.changed': observation,
  },
});

export type Workflow = Embedded<typeof workflowMachine>;

export const verdictOf = ({ value }: Workflow) => (value === 'pass' ? 'PASS' : 'HOLD');
