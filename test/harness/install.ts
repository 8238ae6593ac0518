import { cpSync, existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';

export const ROOT = fileURLToPath(new URL('../../', import.meta.url));
export const CACHE = join(ROOT, '.cache');
const PINNED = join(ROOT, 'test/harness/pinned/node_modules');
const PACKED = join(CACHE, 'packed');
const TEMPLATE_HOME = join(CACHE, 'template-home');

/** The pinned harness under its own Node. A launcher in between would keep signals from it. */
export const DSH = [join(PINNED, 'node/bin/node'), join(PINNED, '@deepseek-ai/dsh/lib/bin.js')] as const;
export const DSH_PATH = [join(PINNED, '.bin'), process.env.PATH].join(delimiter);

export const tarball = () => join(PACKED, readdirSync(PACKED)[0]);

/** Builds and packs the plugin, and has the harness install the tarball in a template home. */
export async function packAndInstall(profiles = ['headless']) {
  for (const folder of [PACKED, TEMPLATE_HOME]) {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
  }
  await execa('npm', ['run', 'build'], { cwd: ROOT });
  await execa('npm', ['pack', '--ignore-scripts', '--pack-destination', PACKED], { cwd: ROOT });
  for (const profile of profiles) await addPlugin(TEMPLATE_HOME, profile, tarball());
}

/** Runs `dsh plugin add`, as a user would. */
export function addPlugin(dshHome: string, profile: string, source: string) {
  const env = {
    DSH_HOME: dshHome,
    DSH_TELEMETRY_MODE: 'DISABLED',
    PATH: DSH_PATH,
    npm_config_prefer_offline: 'true',
  };
  return execa(DSH[0], [DSH[1], 'plugin', '--profile', profile, 'add', source], { env, cwd: dshHome });
}

/** Gives a new harness home the template's profile, with the installed packages linked and not copied. */
export function copyProfile(dshHome: string, profile = 'headless') {
  const [from, to] = [TEMPLATE_HOME, dshHome].map((home) => join(home, 'profiles', profile));
  if (existsSync(to)) return;
  cpSync(from, to, { recursive: true, filter: (path) => path !== join(from, 'node_modules') });
  symlinkSync(join(from, 'node_modules'), join(to, 'node_modules'));
}
