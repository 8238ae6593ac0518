import { cpSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Place } from '../../test/harness/harness.ts';
import { ROOT } from '../../test/harness/install.ts';

/** Empties a folder, and puts the demo's project in it. */
export function stage(folder: string): Place {
  const place = {
    home: join(folder, 'home'),
    workspace: join(folder, 'cart'),
    stateDir: join(folder, 'state'),
  };
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  cpSync(join(ROOT, 'examples/demo/project'), place.workspace, { recursive: true });
  return place;
}
