import { existsSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { quote } from '../../machines/shell/canonical.ts';
import manifest from '../../package.json' with { type: 'json' };

/** The folder of this installation. The package's own export finds it from the source and from the bundle alike. */
export const packageRoot = () =>
  dirname(createRequire(import.meta.url).resolve('dsh-steersman/package.json'));

/**
 * The ways in which a host can start this installation, the best first. Codex stops running a hook whose command has
 * changed, so the plain name is preferred: it outlives upgrades of Steersman and of Node, and suits a shared file.
 */
export function launchers(): [string[], ...string[][]] {
  const script = join(packageRoot(), manifest.bin.steersman);
  const byPath = ['node', script.replaceAll('\\', '/')];
  // What npm and npx put on the PATH for one command is gone when the host runs.
  const lasting = (process.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !folder.includes('node_modules'));
  const found = lasting.map((folder) => join(folder, 'steersman')).find(existsSync);
  return found && realpathSync(found) === script ? [['steersman'], byPath] : [byPath];
}

export const commandLine = (words: string[]) => words.map(quote).join(' ');
