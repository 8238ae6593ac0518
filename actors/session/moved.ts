import { existsSync } from 'node:fs';
import { sep } from 'node:path';

/**
 * Whether a session that worked in `known` now works in another checkout, as it does when another machine resumes
 * it. A process that only shares the session may have been started anywhere, so there the old folder must be gone.
 */
export function hasMoved(known: string, now: string, shared = false): boolean {
  if (now === known) return false;
  return !existsSync(known) || !(shared || now.startsWith(known + sep));
}
