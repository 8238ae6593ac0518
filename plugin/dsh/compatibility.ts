import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { warn } from '../terminal.ts';
import type { Context, Tools } from './contract.ts';

const TESTED_VERSION = '0.1.0-rc.8';

const NEEDED: (keyof Tools)[] = ['register', 'restrict', 'guard', 'presentAs', 'get', 'schemas', 'execute'];

/** Warns on a version of the harness that has not been tested, and throws on one that could not be supervised. */
export function checkHost({ tools }: Context): void {
  const version = harnessVersion();
  if (version === undefined || version === TESTED_VERSION) return;
  const missing = NEEDED.filter((name) => typeof tools[name] !== 'function');
  if (missing.length > 0) {
    throw new Error(
      `Steersman cannot supervise DeepSeek Harness ${version}: its tools service lacks ${missing.join(', ')}. ` +
        `Use version ${TESTED_VERSION}, or run "dsh plugin remove dsh-steersman" for this profile.`,
    );
  }
  warn(
    `DeepSeek Harness ${version} has not been tested with Steersman; ${TESTED_VERSION} has. Supervising it all the same.`,
  );
}

/** The harness tells a plugin no version, so it is read from the launcher's manifest. Another cordis host has none. */
function harnessVersion(): string | undefined {
  const [, launcher = ''] = process.argv;
  const manifest = existsSync(launcher) && join(realpathSync(launcher), '../../package.json');
  if (!manifest || !existsSync(manifest)) return undefined;
  const { name, version } = JSON.parse(readFileSync(manifest, 'utf8'));
  return name === '@deepseek-ai/dsh' ? version : undefined;
}
