import { hash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { configFolder, type SettingsFile } from './files.ts';
import type { Values } from './layer.ts';

/** Keys that only tune. Any other key may run a command, move the state or loosen a rule, and so waits for trust. */
const TUNING = new Set([
  ...['backstopRounds', 'noveltyRejectLimit', 'maxEditStepsPerClaim', 'gateTimeoutMs', 'outputCapChars'],
  ...['stability', 'control', 'workspaceCapacity', 'maxPromptChars', 'l4MinimumModels'],
]);
const MODES: unknown[] = ['observe', 'adaptive', 'strict'];

/** The keys of a project file that do not apply until it is trusted. `own` is what the user has set. */
export function keysNeedingTrust(project: Values, own: Values): string[] {
  const hasGates = Array.isArray(own.gateRegistry) && own.gateRegistry.length > 0;
  const modeIsSafe =
    MODES.indexOf(project.mode) >= MODES.indexOf(own.mode ?? 'adaptive') &&
    (project.mode !== 'strict' || hasGates);
  return Object.keys(project).filter((key) => !(key === 'mode' ? modeIsSafe : TUNING.has(key)));
}

/** Whether the user has trusted this very content, in this place. */
export function isTrusted(file: SettingsFile): boolean {
  const record = recordOf(file);
  return existsSync(record) && readFileSync(record, 'utf8') === fingerprint(file);
}

export function trust(file: SettingsFile): void {
  const record = recordOf(file);
  mkdirSync(dirname(record), { recursive: true, mode: 0o700 });
  writeFileSync(record, fingerprint(file), { mode: 0o600 });
}

export const revokeTrust = (file: SettingsFile) => rmSync(recordOf(file), { force: true });

function recordOf({ path }: SettingsFile): string {
  return join(configFolder(), 'trusted', hash('sha256', join(realpathSync(dirname(path)), basename(path))));
}

const fingerprint = ({ text }: SettingsFile) => hash('sha256', text.replaceAll('\r\n', '\n'));
