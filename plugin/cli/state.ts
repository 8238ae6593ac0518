import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { findSession } from '../../actors/journal/find-session.ts';
import { openStore } from '../../actors/journal/open-store.ts';
import type { SessionRecord, Store } from '../../actors/journal/store.ts';
import type { Steersman } from '../../actors/session/steersman.ts';
import { locateState } from '../../actors/settings/location.ts';
import type { SettingsInput } from '../../machines/settings/settings.ts';
import { warn } from '../terminal.ts';
import { givenSettings } from './options.ts';

interface State {
  steersman: Steersman;
  store: Store;
}

/** Runs a command's work on the state that its options name, and closes that afterwards. */
export async function withState<Result>(
  command: Command,
  work: (state: State) => Promise<Result>,
): Promise<Result> {
  const location = await locate(command);
  return withMachines(location, openStore(location), work);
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

/** The same, for work that needs no machines. They are loaded only if events may be waiting to be delivered. */
export async function withStore<Result>(
  command: Command,
  work: (store: Store, location: SettingsInput) => Promise<Result>,
): Promise<Result> {
  const location = await locate(command);
  const store = openStore(location);
  if (existsSync(store.outboxFile)) return withMachines(location, store, () => work(store, location));
  return work(store, location).finally(() => store.close());
}

async function locate(command: Command): Promise<SettingsInput> {
  return { ...(await locateState(process.cwd(), warn)), ...givenSettings(command) };
}

async function withMachines<Result>(
  location: SettingsInput,
  store: Store,
  work: (state: State) => Promise<Result>,
): Promise<Result> {
  const { Steersman } = await import('../../actors/session/steersman.ts');
  const steersman = new Steersman(location, { store });
  try {
    await steersman.courier?.deliverNow();
    return await work({ steersman, store });
  } finally {
    await steersman.close();
  }
}
