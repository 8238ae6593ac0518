import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import envPaths from 'env-paths';

export interface SettingsFile {
  scope: 'user' | 'project';
  path: string;
  text: string;
  /** Why it cannot be used, when that is known before it is parsed. */
  problem?: string;
}

const EXTENSIONS = ['yaml', 'yml', 'json'];
const MAX_BYTES = 1024 * 1024;

export const configFolder = () => envPaths('steersman', { suffix: '' }).config;

/** The user's settings file and then the project's, of those that exist. It parses nothing. */
export function findSettingsFiles(folder: string): SettingsFile[] {
  return [findFile('user', join(configFolder(), 'config')), findProjectFile(resolve(folder))].filter(
    (file) => file !== undefined,
  );
}

/** The nearest project file, from `folder` up to the root of its repository. */
function findProjectFile(folder: string): SettingsFile | undefined {
  const file = findFile('project', join(folder, '.steersman'));
  const isTop = file || dirname(folder) === folder || existsSync(join(folder, '.git'));
  return isTop ? file : findProjectFile(dirname(folder));
}

function findFile(scope: SettingsFile['scope'], stem: string): SettingsFile | undefined {
  const [path, rival] = EXTENSIONS.flatMap(
    (extension) => [`${stem}.${extension}`, `${stem}.${extension.toUpperCase()}`].find(existsSync) ?? [],
  );
  if (!path) return undefined;
  try {
    if (rival) throw new Error(`${rival} is there too. Keep one of them.`);
    return { scope, path, text: readText(path) };
  } catch (error) {
    return { scope, path, text: '', problem: (error as Error).message };
  }
}

function readText(path: string): string {
  // A repository can link the name to a device that never ends.
  const stats = statSync(path);
  if (!stats.isFile() || stats.size > MAX_BYTES) throw new Error('expected a file of at most 1 MB.');
  const bytes = readFileSync(path);
  // Windows PowerShell saves UTF-16, which YAML allows.
  return bytes
    .toString(bytes[0] === 0xff ? 'utf16le' : 'utf8')
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n');
}
