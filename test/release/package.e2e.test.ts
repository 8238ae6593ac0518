import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { ROOT, tarball } from '../harness/install.ts';
import { makePlace } from '../harness/place.ts';

const $ = execa({ preferLocal: true, localDir: ROOT, reject: false, all: true });

test('publint has nothing to say of the tarball', async () => {
  const { exitCode, all } = await $`publint run ${tarball()} --strict`;
  expect(exitCode, all).toBe(0);
  expect(all).toContain('All good!');
});

test('the types of every module resolve', async () => {
  // The package is ES modules only. The skill is no module, and dsh loads the tab's script in the browser.
  const { exitCode, all } =
    await $`attw ${tarball()} --profile esm-only --exclude-entrypoints ./SKILL.md ./client`;
  expect(exitCode, all).toBe(0);
});

const CONSUMER = `
import { apply, name } from 'dsh-steersman';
import { loadSettings, Steersman } from 'dsh-steersman/actors';
import { inspect } from 'dsh-steersman/inspector';
import { describeCall, falsification, parseSettings } from 'dsh-steersman/machines';

const steersman = new Steersman(loadSettings('.').settings, { store: null });
const session = await steersman.open({ id: '1', workspace: '.', host: { name: 'mine' } });
const verdict = await session.beforeCall({ id: '1', tool: 'read', args: {} });
const decision: 'allow' | 'ask' | 'deny' = verdict.decision;
// @ts-expect-error: there is no such mode.
export const wrong = () => new Steersman({ mode: 'lenient' });
// @ts-expect-error: a limit is a number.
export const limit: string = parseSettings().gateTimeoutMs;
export const others = [apply, inspect, describeCall, falsification.machine];
console.log(name, decision);
await steersman.close();
`;

test("a consumer with only the package's dependencies compiles against its types, and runs", async () => {
  const compilerOptions = { strict: true, module: 'nodenext', target: 'es2023', types: ['node'] };
  const { workspace } = makePlace({
    'package.json': '{ "type": "module" }',
    'tsconfig.json': JSON.stringify({ compilerOptions }),
    'main.ts': CONSUMER,
  });
  const installed = (name: string) => join(workspace, 'node_modules', name);
  mkdirSync(installed(manifest.name), { recursive: true });
  await execa`tar -xzf ${tarball()} --strip-components 1 -C ${installed(manifest.name)}`;
  for (const name of [...Object.keys(manifest.dependencies), '@types/node']) {
    mkdirSync(dirname(installed(name)), { recursive: true });
    symlinkSync(join(ROOT, 'node_modules', name), installed(name));
  }
  const compiled = await $({ cwd: workspace })`tsc`;
  expect(compiled.all).toBe('');
  expect((await $({ cwd: workspace })`node main.js`).all).toBe('steersman allow');
});
