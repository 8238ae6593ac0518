import { InvalidInput } from '../../machines/settings/parse.ts';
import type { Settings, SettingsInput } from '../../machines/settings/settings.ts';
import { findSettingsFiles, type SettingsFile } from './files.ts';
import { InvalidSettingsFile, type Layer, parseLayer } from './layer.ts';
import { settingsFrom } from './merge.ts';
import { isTrusted, keysNeedingTrust } from './trust.ts';

export interface LoadedSettings {
  settings: Settings;
  /** The files that were applied. */
  files: string[];
  /** What is wrong with the files that were left out. */
  problem?: string;
  /** What the project's file sets in vain until the user trusts it. */
  untrusted?: string;
}

/**
 * The settings for work in `folder`: the user's file, then the project's, then `overrides`. A faulty file is left
 * out whole and named in `problem`, so that supervision goes on. Faulty `overrides` throw.
 *
 * @example
 * const { settings, problem } = loadSettings(process.cwd());
 */
export function loadSettings(folder: string, overrides: SettingsInput = {}): LoadedSettings {
  const files = findSettingsFiles(folder);
  let problem: string | undefined;
  for (const chosen of [files, ...(files.length > 1 ? files.map((file) => [file]) : [])]) {
    try {
      return { ...applyFiles(chosen, overrides), problem };
    } catch (error) {
      if (!(error instanceof InvalidSettingsFile || error instanceof InvalidInput)) throw error;
      problem ??= `A settings file is not used until this is fixed:\n${error.message}`;
    }
  }
  return { ...applyFiles([], overrides), problem };
}

/** The settings that `files` give, or {@link InvalidSettingsFile}. */
export function applyFiles(files: SettingsFile[], overrides: SettingsInput = {}): LoadedSettings {
  const layers = files.map(parseLayer);
  const top: Layer = { values: overrides };
  const whole = { settings: settingsFrom([...layers, top]), files: files.map(({ path }) => path) };
  const [file, layer] = [files.at(-1), layers.at(-1)];
  if (file?.scope !== 'project' || !layer || isTrusted(file)) return whole;

  const own = layers.slice(0, -1);
  const held = keysNeedingTrust(layer.values, { ...own[0]?.values, ...overrides });
  if (held.length === 0) return whole;
  const values = Object.fromEntries(Object.entries(layer.values).filter(([key]) => !held.includes(key)));
  return {
    ...whole,
    settings: settingsFrom([...own, { ...layer, values }, top]),
    untrusted: `${file.path} is not trusted, so these keys are not used: ${held.join(', ')}. Read it, then run "steersman trust".`,
  };
}
