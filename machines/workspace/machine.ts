import { assign, setup } from 'xstate';
import type { Concern, Notice } from '../concern.ts';
import type { SessionEvent, SessionInfo } from '../events.ts';
import { withNotice } from '../notices.ts';
import { rolledBack } from './wording.ts';

interface Context {
  /** The files as they were last seen. */
  tree?: string;
  problem?: string;
  /** The id of the latest checkpoint. */
  checkpoint?: string;
  notices: Notice[];
}

/** Remembers how the workspace's files were last seen, to answer "have they changed since?". */
export const workspaceMachine = setup({
  types: { context: {} as Context, events: {} as SessionEvent, input: {} as SessionInfo },
  actions: {
    rememberTree: assign(({ event }) => ('tree' in event ? { tree: event.tree } : {})),
    rememberProblem: assign(({ event }) => ('reason' in event ? { problem: event.reason } : {})),
    rememberCheckpoint: assign(({ event }) => ('id' in event ? { checkpoint: event.id } : {})),
    announceRollback: assign(({ context, event }) =>
      event.type === 'files.rolledBack'
        ? { notices: withNotice(context.notices, 'rollback', rolledBack(event)) }
        : {},
    ),
    forgetNotices: assign({ notices: [] }),
  },
}).createMachine({
  id: 'workspace',
  context: { notices: [] },
  initial: 'untouched',
  states: {
    untouched: {},
    tracked: { on: { 'files.changed': { actions: 'rememberTree' } } },
    unreadable: {},
  },
  on: {
    'files.captured': { target: '.tracked', actions: 'rememberTree' },
    'files.unreadable': { target: '.unreadable', actions: 'rememberProblem' },
    'checkpoint.taken': { actions: 'rememberCheckpoint' },
    'files.rolledBack': { actions: 'announceRollback' },
    'notices.delivered': { actions: 'forgetNotices' },
  },
});

export const workspace: Concern<typeof workspaceMachine> = {
  id: 'workspace',
  version: 2,
  machine: workspaceMachine,
  report: ({ value, context: { checkpoint, problem } }) =>
    ({
      untouched: 'The agent has changed nothing.',
      tracked: `Changes to the files are tracked.${checkpoint ? ` The latest checkpoint is ${checkpoint}.` : ''}`,
      unreadable: `There are no checkpoints, and any call may have changed the files: ${problem}`,
    })[value],
};
