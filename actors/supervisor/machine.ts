import { type AnyMachineSnapshot, type AnyStateMachine, assign, enqueueActions, setup } from 'xstate';
import type { Concern, Notice } from '../../machines/concern.ts';
import type { SessionEvent, SessionInfo } from '../../machines/events.ts';
import { withNotice } from '../../machines/notices.ts';

export interface SupervisorContext {
  session: SessionInfo;
  /** The agent's calls that were let through, and the calls and stops that were not. */
  calls: number;
  refusals: number;
  /** Effects that have started, and have no result yet. */
  running: string[];
  /** The error of each machine that threw. */
  broken: Record<string, string>;
  notices: Notice[];
}

/**
 * The parent of a session's machines. It spawns one for each concern, hands each the events that its chart names,
 * and outlives any that throws.
 */
export function createSupervisorMachine(concerns: Concern[]) {
  const listeners = routeEvents(concerns);
  return setup({
    types: { context: {} as SupervisorContext, events: {} as SessionEvent, input: {} as SessionInfo },
    actors: Object.fromEntries(concerns.map(({ id, machine }) => [id, machine])) as Record<
      string,
      AnyStateMachine
    >,
    actions: {
      fanOut: enqueueActions(({ context, event, enqueue, self }) => {
        const { children } = self.getSnapshot();
        const delegated = 'call' in event && event.call.subagent !== undefined;
        for (const concern of listeners(event.type)) {
          const snapshot = children[concern.id]?.getSnapshot();
          if (snapshot?.status !== 'active' || (delegated && !concern.governsSubagents)) continue;
          if (!ignores(concern, event, snapshot, context.session)) enqueue.sendTo(concern.id, event);
        }
        const settled = event.type === 'effect.interrupted' ? event.id : event.effect;
        if (settled) enqueue.assign({ running: context.running.filter((id) => id !== settled) });
      }),
      announce: assign({
        notices: ({ context }) => withNotice(context.notices, 'status', statusLine(context.session)),
      }),
      count: assign(({ context, event }) => {
        if ('verdict' in event && event.verdict.decision === 'deny')
          return { refusals: context.refusals + 1 };
        const isWork =
          'call' in event && event.call.kind !== 'own' && !event.call.subagent && !event.call.experiment;
        return isWork ? { calls: context.calls + 1 } : {};
      }),
      trackEffect: assign(({ context, event }) =>
        event.type === 'effect.started' ? { running: [...context.running, event.id] } : {},
      ),
      reportFault: assign(({ context, event }) =>
        event.type === 'fault.occurred'
          ? { notices: withNotice(context.notices, 'fault', event.message) }
          : {},
      ),
      markBroken: assign(({ context }, { id, error }: { id: string; error: unknown }) => ({
        broken: { ...context.broken, [id]: String(error) },
      })),
      move: assign(({ context, event }) =>
        event.type === 'session.moved' ? { session: { ...context.session, workspace: event.workspace } } : {},
      ),
      forgetNotices: assign({ notices: [] }),
    },
  }).createMachine({
    id: 'supervisor',
    context: ({ input }) => ({ session: input, calls: 0, refusals: 0, running: [], broken: {}, notices: [] }),
    invoke: concerns.map(({ id }) => ({
      id,
      src: id,
      input: ({ context }: { context: SupervisorContext }) => context.session,
      onError: {
        actions: {
          type: 'markBroken',
          params: ({ event }: { event: { error: unknown } }) => ({ id, error: event.error }),
        },
      },
    })),
    initial: 'idle',
    states: {
      idle: { on: { 'step.started': { target: 'inTurn', actions: 'fanOut' } } },
      inTurn: {
        on: {
          'turn.ended': { target: 'idle', actions: 'fanOut' },
          'session.resumed': { target: 'idle', actions: 'fanOut' },
        },
      },
    },
    on: {
      'session.started': { actions: ['announce', 'fanOut'] },
      'session.moved': { actions: ['move', 'fanOut'] },
      'call.judged': { actions: ['count', 'fanOut'] },
      'stop.judged': { actions: ['count', 'fanOut'] },
      'effect.started': { actions: ['trackEffect', 'fanOut'] },
      'fault.occurred': { actions: 'reportFault' },
      'notices.delivered': { actions: ['forgetNotices', 'fanOut'] },
      '*': { actions: 'fanOut' },
    },
  });
}

/** It is only a short cut, and a throw here would stop every machine. */
function ignores(concern: Concern, event: SessionEvent, snapshot: AnyMachineSnapshot, session: SessionInfo) {
  try {
    return concern.ignores?.(event, snapshot, session);
  } catch {
    return false;
  }
}

function routeEvents(concerns: Concern[]): (type: string) => Concern[] {
  const routes = new Map<string, Concern[]>();
  for (const concern of concerns) {
    for (const type of concern.machine.events) routes.set(type, [...(routes.get(type) ?? []), concern]);
  }
  return (type) => routes.get(type) ?? [];
}

function statusLine({ settings: { mode } }: SessionInfo): string {
  return mode === 'observe'
    ? 'Recording this session in observe mode.'
    : `Supervising this session in ${mode} mode.`;
}
