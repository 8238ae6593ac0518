import { appendFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { tarball } from '../harness/install.ts';
import { BUILDS, makeNewcomer } from './newcomer.ts';

test(
  'a fresh clone packs a built tarball, which installs and supervises after `init dsh`',
  BUILDS,
  async () => {
    const { $, freshClone, expectSupervised } = makeNewcomer();
    const { folder } = await freshClone();
    const packed = await $({ cwd: folder })`npm pack`;
    expect(packed.stdout).toBe(`dsh-steersman-${manifest.version}.tgz`);
    expect((await $({ cwd: folder })`git status --porcelain`).stdout).toBe('');

    await $`npm install -g ${join(folder, packed.stdout)}`;
    await $`steersman init dsh`;
    expect((await $`steersman doctor dsh`).stdout).toMatch(/Profile headless loads.*Profile web loads/s);
    expect((await expectSupervised()).stderr).not.toContain('has not been tested');
    expect((await $`steersman log last`).stdout).toContain('rm add.js → deny');
  },
);

test('a git URL installs in a project, and supervises after `init dsh`', BUILDS, async () => {
  const { $, freshClone, expectSupervised } = makeNewcomer();
  await $`npm install ${(await freshClone()).url}`;
  await $`npx --no steersman init dsh --profile headless`;
  await expectSupervised();
});

test('a global install from git, which npm would leave broken, is refused with the way round', async () => {
  const { $, freshClone } = makeNewcomer();
  const { exitCode, stderr } = await $({ reject: false })`npm install -g ${(await freshClone()).url}`;
  expect(stderr).toContain('Run `npm pack GIT_URL`, and install that tarball.');
  expect(exitCode).toBe(1);
});

test('`dsh plugin add` of the tarball works in the stock profiles, and copies no host package', async () => {
  const { $, dshHome, expectSupervised } = makeNewcomer();
  for (const profile of ['headless', 'web']) {
    await $`dsh plugin --profile ${profile} add ${tarball()}`;
    expect((await $`dsh --profile ${profile} --dump-config`).stdout).toContain('name: dsh-steersman');
    const installed = readdirSync(join(dshHome, 'profiles', profile, 'node_modules'), { recursive: true });
    expect(installed).toContain('xstate');
    expect(
      installed.filter((path) => /@deepseek-ai|(^|\/)(cordis|cosmokit|schemastery)(@|$)/.test(path)),
    ).toEqual([]);
  }
  await expectSupervised();
});

test('`dsh plugin add` of a git URL works once its build is allowed', BUILDS, async () => {
  const { $, dshHome, freshClone, expectSupervised } = makeNewcomer();
  const { folder, url } = await freshClone();
  const refused = await $({ reject: false, all: true })`dsh plugin --profile headless add ${url}`;
  expect(refused.all).toContain('ERR_PNPM_GIT_DEP_PREPARE_NOT_ALLOWED');

  const commit = (await $({ cwd: folder })`git rev-parse HEAD`).stdout;
  const allowance = `\nallowBuilds:\n  "dsh-steersman@${url}#${commit}": true\n`;
  appendFileSync(join(dshHome, 'profiles/headless/pnpm-workspace.yaml'), allowance);
  await $`dsh plugin --profile headless add ${url}`;
  await expectSupervised();
});
