import { assign, setup } from 'xstate';
import type { Concern } from '../concern.ts';
import type { SessionEvent, SessionInfo } from '../events.ts';

interface Context {
  /** The files as they were last seen. */
  tree?: string;
  problem?: string;
}

/** Remembers how the workspace's files were last seen, to answer "have they changed since?". */
export const workspaceMachine = setup({
  types: { context: {} as Context, events: {} as SessionEvent, input: {} as SessionInfo },
  actions: {
    rememberTree: assign(({ event }) => ('tree' in event ? { tree: event.tree } : {})),
    rememberProblem: assign(({ event }) => ('reason' in event ? { problem: event.reason } : {})),
  },
}).createMachine({
  id: 'workspace',
  context: {},
  initial: 'untouched',
  states: {
    untouched: { on: { 'files.captured': { target: 'tracked', actions: 'rememberTree' } } },
    tracked: { on: { 'files.changed': { actions: 'rememberTree' } } },
    unreadable: {},
  },
  on: { 'files.unreadable': { target: '.unreadable', actions: 'rememberProblem' } },
});

export const workspace: Concern<typeof workspaceMachine> = {
  id: 'workspace',
  version: 1,
  machine: workspaceMachine,
  report: ({ value, context }) =>
    ({
      untouched: 'The agent has changed nothing.',
      tracked: 'Changes to the files are tracked.',
      unreadable: `The files cannot be read, so any call may have changed them: ${context.problem}`,
    })[value],
};
