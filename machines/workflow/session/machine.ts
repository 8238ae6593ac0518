import { assign, type SnapshotFrom, setup } from 'xstate';
import type { SessionEvent, SessionInfo } from '../../events.ts';
import { editedPaths } from '../../gates/runs.ts';
import { without } from '../lists.ts';
import { initialContext, type WorkflowsContext } from './context.ts';
import type { Addressed } from './events.ts';
import { refuseProposal } from './refusals.ts';
import { runIn, sparedBy, withRun } from './runs.ts';
import * as update from './updates.ts';

const forward = { actions: 'forward' } as const;

/** A session's workflows, bound to what happens in it: edits age their evidence, and runs of checks decide it. */
export const workflowsMachine = setup({
  types: { context: {} as WorkflowsContext, events: {} as SessionEvent, input: {} as SessionInfo },
  guards: {
    isSoundPlan: ({ context, event }) => event.type === 'workflow.started' && !refuseProposal(context, event),
    isEditOrCommand: ({ event }) =>
      editedPaths(event) !== undefined ||
      (event.type === 'call.finished' && event.call.shell?.fixedExit === false),
    gatesAreDue: ({ context }) => context.due.length > 0,
    noGateIsDue: ({ context }) => context.due.length === 0,
    wasLetThrough: ({ event }) => event.type === 'stop.judged' && event.verdict.decision !== 'deny',
  },
  actions: {
    start: assign(({ context, event }) =>
      event.type === 'workflow.started' ? update.start(context, event) : {},
    ),
    forward: assign(({ context, event }) => update.forward(context, event as Addressed & { at: number })),
    remember: assign(({ context, event }) => {
      if (editedPaths(event)) return { edits: context.edits + 1 };
      const run = runIn(event, context.edits);
      return run ? { runs: withRun(context, run) } : {};
    }),
    spareOwnWrites: assign(({ context, event }) =>
      event.type === 'command.wrote' ? { runs: sparedBy(context, event.key) } : {},
    ),
    followChecks: assign(({ context }) => update.followChecks(context)),
    awaitGates: assign(({ context, event }) =>
      update.awaitGates(
        context,
        event.type === 'gates.requested' ? event.gateIds : update.gatesDueAtStop(context),
      ),
    ),
    tickOffGate: assign({
      due: ({ context, event }) =>
        context.due.filter((id) => event.type !== 'gate.finished' || id !== event.gateId),
    }),
    dropDueGates: assign({ due: [] }),
    dispatch: assign(({ context, event }) =>
      event.type === 'audit.dispatched' ? update.dispatch(context, event) : {},
    ),
    closeAudit: assign({ audits: ({ context, event }) => without(context.audits, event.effect ?? '') }),
    interrupt: assign(({ context, event }) =>
      event.type === 'effect.interrupted' ? update.interrupt(context, event) : {},
    ),
    leavePlay: assign({ inPlay: [] }),
    forgetNotices: assign({ notices: [] }),
  },
}).createMachine({
  id: 'workflows',
  context: ({ input }) => initialContext(input),
  initial: 'none',
  states: {
    none: {
      on: {
        'call.finished': { guard: 'isEditOrCommand', actions: 'remember' },
        'files.changed': { guard: 'isEditOrCommand', actions: 'remember' },
        'gate.finished': { actions: 'remember' },
        'workflow.started': { guard: 'isSoundPlan', target: 'active', actions: 'start' },
      },
    },
    active: {
      initial: 'watching',
      states: {
        watching: { always: { guard: 'gatesAreDue', target: 'awaitingGates' } },
        awaitingGates: { always: { guard: 'noGateIsDue', target: 'watching' } },
      },
      on: {
        'call.finished': { guard: 'isEditOrCommand', actions: ['remember', 'followChecks'] },
        'files.changed': { guard: 'isEditOrCommand', actions: ['remember', 'followChecks'] },
        'gate.finished': { actions: ['remember', 'followChecks', 'tickOffGate'] },
        'command.wrote': { actions: ['spareOwnWrites', 'followChecks'] },
        'gates.requested': { actions: 'awaitGates' },
        'stop.requested': { actions: 'awaitGates' },
        'stop.judged': [
          { guard: 'wasLetThrough', actions: ['dropDueGates', 'leavePlay'] },
          { actions: 'dropDueGates' },
        ],
        'workflow.started': { guard: 'isSoundPlan', actions: 'start' },
        'task.updated': forward,
        'item.posted': forward,
        'item.removed': forward,
        'model.proposed': forward,
        'model.removed': forward,
        'prompt.revised': forward,
        'audit.planned': forward,
        'audit.reported': forward,
        'audit.scored': forward,
        'audit.observed': forward,
        'audit.dispatched': { actions: 'dispatch' },
        'audit.returned': { actions: 'closeAudit' },
        'effect.interrupted': { actions: 'interrupt' },
        'notices.delivered': { actions: 'forgetNotices' },
      },
    },
  },
});

export type WorkflowsSnapshot = SnapshotFrom<typeof workflowsMachine>;
