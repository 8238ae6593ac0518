import { homedir } from 'node:os';
import { resolve } from 'node:path';
import envPaths from 'env-paths';
import type { Settings } from '../../machines/settings/settings.ts';
import { SqliteStore } from './sqlite.ts';
import type { Store } from './store.ts';

/** The `stateDir` setting, else `$STEERSMAN_HOME`, else the platform's folder for a user's data. */
export function stateDirOf({ stateDir }: Pick<Settings, 'stateDir'> = {}): string {
  const folder = stateDir || process.env.STEERSMAN_HOME || defaultStateDir();
  return resolve(folder.replace(/^~(?=$|\/)/, homedir()));
}

/** Linux names a folder for state, which env-paths calls `log`. Elsewhere that one is swept, so `data` serves. */
function defaultStateDir(): string {
  const paths = envPaths('steersman', { suffix: '' });
  return process.platform === 'linux' ? paths.log : paths.data;
}

export function openStore(settings?: Pick<Settings, 'stateDir'>): Store {
  return new SqliteStore(stateDirOf(settings));
}
