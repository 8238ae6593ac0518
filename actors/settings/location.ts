import type { SettingsInput } from '../../machines/settings/settings.ts';
import { findSettingsFiles } from './files.ts';

/** Settings that say where the journals of work in `folder` are. The parser is loaded only if a settings file speaks of that. */
export async function locateState(folder: string, warn?: (problem: string) => void): Promise<SettingsInput> {
  if (!findSettingsFiles(folder).some(({ text }) => /^[^#\n]*(stateDir|databaseUrl)/m.test(text))) return {};
  const { loadSettings } = await import('./load.ts');
  const { settings, problem } = loadSettings(folder);
  if (problem) warn?.(problem);
  return settings;
}
