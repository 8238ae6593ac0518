import type { Settings } from '../../machines/settings/settings.ts';

/** On the global object, so that a plugin that is loaded anew still finds what an earlier copy took. */
const TAKEN = Symbol.for('steersman.databaseUrl');
const vault = globalThis as { [TAKEN]?: string };

/**
 * The `databaseUrl` setting, else `$STEERSMAN_DATABASE_URL`. It takes the variable out of this process's
 * environment, which gates, experiments and the agent's own shell would inherit.
 */
export function databaseUrlOf({ databaseUrl }: Pick<Settings, 'databaseUrl'> = {}): string | undefined {
  vault[TAKEN] = process.env.STEERSMAN_DATABASE_URL ?? vault[TAKEN];
  delete process.env.STEERSMAN_DATABASE_URL;
  return (databaseUrl ?? vault[TAKEN])?.trim() || undefined;
}
