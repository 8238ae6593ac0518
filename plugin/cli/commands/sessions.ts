import type { Command } from 'commander';
import { stateDirOf } from '../../../actors/journal/open-store.ts';
import type { SessionRecord } from '../../../actors/journal/store.ts';
import { report, reporting, table, timestamp } from '../output.ts';
import { withStore } from '../state.ts';

const HEADER = ['SESSION', 'LAST ACTIVE', 'HOST', 'MODE', 'STATE', 'EVENTS', 'REFUSALS', 'WORKSPACE'];

export function register(program: Command): void {
  const command = reporting(program, 'sessions', 'list the sessions, the most recently active first');
  command.action(() =>
    withStore(command, async (store, location) => {
      const sessions = await store.sessions();
      report(command, sessions, () =>
        sessions.length > 0
          ? table([HEADER, ...sessions.map(toRow)])
          : `No session has been recorded in ${store.isRemote ? 'the database' : stateDirOf(location)}.`,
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
