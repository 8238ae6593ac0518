import type { SettingsInput } from '../../machines/settings/settings.ts';
import { findSettingsFiles, type SettingsFile } from './files.ts';

/** Settings that say where the journals of work in `folder` are. The parser is loaded only if a settings file speaks of that. */
export async function locateState(folder: string, warn?: (problem: string) => void): Promise<SettingsInput> {
  if (!mentions(findSettingsFiles(folder), 'stateDir|databaseUrl')) return {};
  const { loadSettings } = await import('./load.ts');
  const { settings, problem } = loadSettings(folder);
  if (problem) warn?.(problem);
  return settings;
}

export const mentions = (files: SettingsFile[], keys: string) =>
  files.some(({ text }) => new RegExp(keys).test(text));
