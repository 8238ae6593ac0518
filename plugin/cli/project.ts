import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Store } from '../../actors/journal/store.ts';

export const PROJECT_OPTION = ['--project <folder>', 'only the project in this workspace folder'] as const;

/** The project that a folder names, under the spelling that its sessions have. */
export async function projectIn(store: Store, folder?: string): Promise<string | undefined> {
  if (folder === undefined) return undefined;
  const path = resolve(folder);
  for (const workspace of existsSync(path) ? [path, realpathSync(path)] : [path])
    if ((await store.tallies({ workspace, limit: 1 })).length > 0) return workspace;
  throw new Error(`No session has been recorded in ${path}. "steersman sessions" lists the workspaces.`);
}
