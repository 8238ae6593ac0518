import { assign, setup } from 'xstate';
import type { SessionEvent, SessionInfo } from '../../events.ts';
import { without } from '../lists.ts';
import { initialContext, type WorkflowsContext } from './context.ts';
import type { Addressed } from './events.ts';
import { refuseProposal } from './refusals.ts';
import { commandKey, isEdit, remember, sparedBy } from './runs.ts';
import * as update from './updates.ts';

const forward = { actions: 'forward' } as const;

/** A session's workflows, bound to what happens in it: edits age their evidence, and runs of checks decide it. */
export const workflowsMachine = setup({
  types: { context: {} as WorkflowsContext, events: {} as SessionEvent, input: {} as SessionInfo },
  guards: {
    isSoundPlan: ({ context, event }) => event.type === 'workflow.started' && !refuseProposal(context, event),
    isEditOrCommand: ({ context, event }) =>
      isEdit(context, event) || (event.type === 'call.finished' && event.call.shell !== undefined),
    gatesAreDue: ({ context }) => context.due.length > 0,
    noGateIsDue: ({ context }) => context.due.length === 0,
    wasLetThrough: ({ event }) => event.type === 'stop.judged' && event.verdict.decision !== 'deny',
  },
  actions: {
    start: assign(({ context, event }) =>
      event.type === 'workflow.started' ? update.start(context, event) : {},
    ),
    forward: assign(({ context, event }) => update.forward(context, event as Addressed & { at: number })),
    remember: assign(({ context, event }) => remember(context, event)),
    noteCommand: assign({
      lastCommand: ({ event }) =>
        event.type === 'call.finished' ? (commandKey(event.call) ?? '') : undefined,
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
    enterPlay: assign(({ context, event }) => update.enterPlay(context, event)),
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
        'call.finished': {
          guard: 'isEditOrCommand',
          actions: ['noteCommand', 'remember', 'followChecks', 'enterPlay'],
        },
        'effect.started': { actions: 'noteCommand' },
        'files.changed': { guard: 'isEditOrCommand', actions: ['remember', 'followChecks', 'enterPlay'] },
        'gate.finished': { actions: ['remember', 'followChecks', 'enterPlay', 'tickOffGate'] },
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
        'effect.interrupted': { actions: ['interrupt', 'followChecks'] },
        'notices.delivered': { actions: 'forgetNotices' },
      },
    },
  },
});
