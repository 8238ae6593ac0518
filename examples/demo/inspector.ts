import { join, relative } from 'node:path';
import colours from 'picocolors';
import { quote } from '../../machines/shell/canonical.ts';
import { type Place, steersman } from '../../test/harness/harness.ts';
import { ROOT } from '../../test/harness/install.ts';

/** Exports a session, and says where the page is and how to open the live view. */
export async function offerInspector(place: Place, id: string, file: string): Promise<string> {
  const exported = await steersman(place, ['export', id, '--html', file]);
  const fromHere = (path: string) => quote(relative(process.env.INIT_CWD ?? '.', path));
  return [
    `${colours.bold('Exported page')} ${exported.stdout}${exported.stderr}`,
    `${colours.bold('Live view')} node ${fromHere(join(ROOT, 'dist/cli.js'))} inspect --state-dir ${fromHere(place.stateDir)}`,
  ].join('\n');
}
