import type { Command } from 'commander';
import { findSession } from '../../actors/journal/find-session.ts';
import { openStore } from '../../actors/journal/open-store.ts';
import type { SessionRecord, Store } from '../../actors/journal/store.ts';
import { Steersman } from '../../actors/session/steersman.ts';
import { locateState } from '../../actors/settings/location.ts';
import type { SettingsInput } from '../../machines/settings/settings.ts';
import { warn } from '../terminal.ts';

export interface State {
  steersman: Steersman;
  store: Store;
}

/** Runs a command's work on the state that its options name, and closes that afterwards. */
export async function withState<Result>(
  command: Command,
  work: (state: State) => Promise<Result>,
): Promise<Result> {
  const location = { ...(await locateState(process.cwd(), warn)), ...givenSettings(command) };
  const store = openStore(location);
  const steersman = new Steersman(location, { store });
  try {
    await steersman.courier?.deliverNow();
    return await work({ steersman, store });
  } finally {
    await steersman.close();
  }
}

/** The same, for a command that names a session. */
export function withSession<Result>(
  command: Command,
  name: string,
  work: (state: State & { record: SessionRecord }) => Promise<Result>,
) {
  return withState(command, async (state) =>
    work({ ...state, record: await findSession(state.store, name) }),
  );
}

/** The settings that the command line itself gives, which win over the files. */
export function givenSettings(command: Command): SettingsInput {
  const { stateDir } = command.optsWithGlobals<{ stateDir?: string }>();
  return stateDir === undefined ? {} : { stateDir };
}
