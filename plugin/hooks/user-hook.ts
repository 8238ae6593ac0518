import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

/** Marks a project's hook. Codex runs the user's hook too, which would count each call twice. */
export const UNLESS_USER_FLAG = '--unless-user-hook';

export const codexHome = () => process.env.CODEX_HOME || join(homedir(), '.codex');

/** Whether a text holds a command that starts Steersman's hook. */
export const isOurHook = (command: unknown) =>
  typeof command === 'string' && /steersman(\.cjs)?['"\\]* hook /.test(command);

export function hasUserHook(): boolean {
  const file = join(codexHome(), 'hooks.json');
  return existsSync(file) && isOurHook(readFileSync(file, 'utf8'));
}
