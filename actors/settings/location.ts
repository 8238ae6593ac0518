import type { Settings } from '../../machines/settings/settings.ts';
import { findSettingsFiles } from './files.ts';

/** Where the journals of work in `folder` are. The parser is loaded only if a settings file speaks of that. */
export async function locateState(folder: string): Promise<Pick<Settings, 'stateDir'>> {
  if (!findSettingsFiles(folder).some(({ text }) => /^[^#\n]*(stateDir|databaseUrl)/m.test(text))) return {};
  const { loadSettings } = await import('./load.ts');
  const { stateDir } = loadSettings(folder).settings;
  return { stateDir };
}
