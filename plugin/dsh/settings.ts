import type { Session } from '../../actors/session/session.ts';
import type { OpenOptions, Steersman } from '../../actors/session/steersman.ts';
import { findSettingsFiles } from '../../actors/settings/files.ts';
import { applyFiles, loadSettings } from '../../actors/settings/load.ts';
import { InvalidInput } from '../../machines/settings/parse.ts';
import type { Settings, SettingsInput } from '../../machines/settings/settings.ts';

/** The plugin's settings, over those of the files. A faulty user file stops the load, and a cloned project's cannot. */
export function settingsAtLoad(config: SettingsInput = {}): Settings {
  const { settings, problem } = loadSettings(process.cwd(), config);
  if (problem)
    applyFiles(
      findSettingsFiles(process.cwd()).filter(({ scope }) => scope === 'user'),
      config,
    );
  return settings;
}

/** Opens a session with the settings of its own workspace, which need not be the folder where dsh was started. */
export async function openWithSettings(
  steersman: Steersman,
  config: SettingsInput | undefined,
  options: OpenOptions,
): Promise<Session> {
  const { settings, problem, untrusted } = settingsFor(options.workspace, steersman, config);
  // The tools were registered once, for every workspace.
  const { falsificationToolName } = steersman.settings;
  const session = await steersman.open({ ...options, settings: { ...settings, falsificationToolName } });
  if (problem) await session.reportFault(problem);
  if (untrusted) options.host.warn?.(untrusted);
  return session;
}

function settingsFor(workspace: string, { settings }: Steersman, config?: SettingsInput) {
  try {
    return loadSettings(workspace, config);
  } catch (error) {
    // The plugin's own settings can need what another project's file had, such as strict mode's gate.
    if (error instanceof InvalidInput) return { settings, problem: error.message, untrusted: undefined };
    throw error;
  }
}
