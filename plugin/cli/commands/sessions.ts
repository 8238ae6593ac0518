import type { Command } from 'commander';
import type { SessionRecord } from '../../../actors/journal/store.ts';
import { report, reporting, table, timestamp } from '../output.ts';
import { withState } from '../state.ts';

const HEADER = ['SESSION', 'LAST ACTIVE', 'HOST', 'MODE', 'STATE', 'EVENTS', 'REFUSALS', 'WORKSPACE'];

export function sessionsCommand(program: Command): void {
  const command = reporting(program, 'sessions', 'list the sessions, the most recently active first');
  command.action(() =>
    withState(command, async ({ store, steersman }) => {
      const sessions = await store.sessions();
      report(command, sessions, () =>
        sessions.length > 0
          ? table([HEADER, ...sessions.map(toRow)])
          : `No session has been recorded in ${store.isRemote ? 'the database' : steersman.stateDir}.`,
      );
    }),
  );
}

function toRow({
  id,
  updatedAt,
  host,
  mode,
  state,
  unverified,
  head,
  refusals,
  workspace,
}: SessionRecord): string[] {
  return [
    id,
    timestamp(updatedAt),
    host,
    mode,
    unverified ? `${state} (unverified)` : state,
    `${head.seq}`,
    `${refusals}`,
    workspace,
  ];
}
