import { homedir } from 'node:os';
import { resolve } from 'node:path';
import envPaths from 'env-paths';
import type { Settings } from '../../machines/settings/settings.ts';
import { databaseUrlOf } from './database-url.ts';
import type { Store } from './store.ts';
import { PostgresStore } from './stores/postgres.ts';
import { SqliteStore } from './stores/sqlite.ts';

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

/** PostgreSQL where a database is named, else SQLite in the state folder. Neither is touched before its first use. */
export function openStore(settings?: Pick<Settings, 'stateDir' | 'databaseUrl'>): Store {
  const url = databaseUrlOf(settings);
  const stateDir = stateDirOf(settings);
  return url ? new PostgresStore(url, stateDir) : new SqliteStore(stateDir);
}
