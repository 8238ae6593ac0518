import { cpSync, existsSync, mkdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { expect } from 'vitest';
import { DSH, DSH_PATH, ROOT } from '../harness/install.ts';
import { bash, startModel } from '../harness/model.ts';
import { makePlace } from '../harness/place.ts';

/** Installing from git fetches the build tools and builds. */
export const BUILDS = { timeout: 600_000 };

// An empty home folder would lose the package managers' registry and caches, and each test would download everything.
const [cache, userconfig, store] = await Promise.all([
  execa`npm config get cache`,
  execa`npm config get userconfig`,
  execa({ env: { PATH: DSH_PATH } })`pnpm store path`,
]);
const PACKAGE_MANAGERS = {
  npm_config_cache: cache.stdout,
  npm_config_userconfig: userconfig.stdout,
  npm_config_store_dir: join(store.stdout, '..'),
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
};

/** Someone outside the checkout, with an empty home folder, a project, and dsh on the PATH. */
export function makeNewcomer() {
  const place = makePlace();
  const prefix = join(place.home, 'npm');
  const dshHome = join(place.home, '.dsh');
  const inherited = Object.entries(process.env).filter(([name]) => /registry|proxy|_CA_|^SSL_/i.test(name));
  const env = {
    ...Object.fromEntries(inherited),
    ...PACKAGE_MANAGERS,
    npm_config_prefix: prefix,
    // The checkout's build tools must not stand in for those that an install has to bring.
    PATH: [join(prefix, 'bin'), ...DSH_PATH.split(delimiter)]
      .filter((folder) => folder !== join(ROOT, 'node_modules/.bin'))
      .join(delimiter),
    HOME: place.home,
    DSH_TELEMETRY_MODE: 'DISABLED',
  };
  const $ = execa({ cwd: place.workspace, env, extendEnv: false, stdin: 'ignore' });

  /** Runs the headless harness, whose model tries to delete the project's only copy of a file. */
  async function runAgent(launcher = DSH[1]) {
    const model = await startModel([bash('rm add.js')]);
    const modelEnv = { ...env, DEEPSEEK_API_KEY: 'scripted', DEEPSEEK_BASE_URL: model.url };
    const run = await $({
      env: modelEnv,
      reject: false,
    })`${DSH[0]} ${launcher} --profile headless ${'Tidy up.'}`;
    model.close();
    return { ...run, heard: model.requests.flatMap(({ fresh }) => fresh.map(({ text }) => text)).join('\n') };
  }

  async function expectSupervised(launcher?: string) {
    const run = await runAgent(launcher);
    expect(run.exitCode, run.stderr).toBe(0);
    expect(run.heard).toContain('[Steersman] Supervising this session in adaptive mode.');
    expect(run.heard).toContain("This would lose the user's work");
    expect(existsSync(join(place.workspace, 'add.js'))).toBe(true);
    return run;
  }

  /** A repository with the checkout's present files, and nothing built or installed. */
  async function freshClone() {
    const folder = join(place.root, 'clone');
    mkdirSync(folder);
    const { stdout } = await execa({ cwd: ROOT })`git ls-files -z --cached --others --exclude-standard`;
    for (const path of stdout.split('\0').filter((name) => name && existsSync(join(ROOT, name))))
      cpSync(join(ROOT, path), join(folder, path));
    const inClone = $({ cwd: folder });
    await inClone`git init`;
    await inClone`git add --all`;
    await inClone`git -c user.name=Test -c user.email=test@example.com commit -m Release`;
    return { folder, url: `git+${pathToFileURL(folder)}` };
  }

  return { ...place, $, dshHome, runAgent, expectSupervised, freshClone };
}
