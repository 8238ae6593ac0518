import { and, type StateValueFrom, setup } from 'xstate';
import { advance } from '../../embedded.ts';

/** What happens to a task, with the two facts about its workflow that its chart needs. */
export interface TaskEvent {
  type:
    | 'ready.requested'
    | 'running.requested'
    | 'blocked.requested'
    | 'verified.requested'
    | 'dependencies.changed'
    | 'task.refuted'
    | 'prompt.revised';
  /** Every task that it depends on is verified. */
  dependenciesVerified?: boolean;
  /** Every claim passes on current evidence, and no deviation blocks. */
  proven?: boolean;
}

const toReady = { guard: 'dependenciesVerified', target: 'ready' } as const;
const toRunning = { guard: 'dependenciesVerified', target: 'running' } as const;
const toVerified = { guard: 'mayVerify', target: 'verified' } as const;

/**
 * The life of one task.
 *
 * @example
 * const task = createActor(taskMachine).start();
 * task.send({ type: 'dependencies.changed', dependenciesVerified: true }); // ready
 * task.send({ type: 'verified.requested', dependenciesVerified: true, proven: true }); // verified
 */
export const taskMachine = setup({
  types: { events: {} as TaskEvent },
  guards: {
    dependenciesVerified: ({ event }) => event.dependenciesVerified === true,
    dependencyReopened: ({ event }) => !event.dependenciesVerified,
    mayVerify: and([
      ({ event }) => event.dependenciesVerified === true,
      ({ event }) => event.proven === true,
    ]),
  },
}).createMachine({
  id: 'task',
  initial: 'proposed',
  states: {
    proposed: {
      on: { 'dependencies.changed': toReady, 'blocked.requested': 'blocked', 'prompt.revised': 'stale' },
    },
    ready: {
      on: {
        'running.requested': toRunning,
        'blocked.requested': 'blocked',
        'verified.requested': toVerified,
        'dependencies.changed': { guard: 'dependencyReopened', target: 'proposed' },
        'prompt.revised': 'stale',
      },
    },
    running: {
      on: { 'ready.requested': toReady, 'blocked.requested': 'blocked', 'verified.requested': toVerified },
    },
    blocked: {
      on: { 'ready.requested': toReady, 'running.requested': toRunning, 'prompt.revised': 'stale' },
    },
    verified: { on: { 'task.refuted': [toReady, { target: 'proposed' }], 'prompt.revised': 'stale' } },
    stale: {
      on: { 'dependencies.changed': toReady, 'ready.requested': toReady, 'blocked.requested': 'blocked' },
    },
  },
});

export type TaskState = StateValueFrom<typeof taskMachine>;

const known = new Map<string, TaskState>();

/** Where the chart takes a task. It has no context, so each answer is worked out once, for any number of tasks. */
export function nextState(state: TaskState, event: TaskEvent): TaskState {
  const key = `${state} ${event.type} ${event.dependenciesVerified} ${event.proven}`;
  let next = known.get(key);
  if (!next) {
    next = advance(taskMachine, { value: state, context: {} }, event).value;
    known.set(key, next);
  }
  return next;
}
