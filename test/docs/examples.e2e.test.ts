import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { ROOT } from '../harness/install.ts';
import { makePlace } from '../harness/place.ts';
import { blocksIn } from './pages.ts';

/** A line such as `verdict.decision; // 'deny'` states a result, of which `…` leaves a part out. */
const withAssertions = (code: string) =>
  code.replace(
    /^(.+); \/\/ '(.+)'$/gm,
    (_, value, stated) => `assert.ok(${value}.includes(${JSON.stringify(stated.replace(/ ?… ?/g, ''))}));`,
  );

test.each(blocksIn('js'))('the JavaScript of $name runs, and gives what it states', async ({ code }) => {
  // The inspector's server would keep the process alive.
  const main = `import assert from 'node:assert';\n${withAssertions(code)}\nprocess.exit();`;
  const { root, home, workspace } = makePlace({ 'main.mjs': main });
  mkdirSync(join(root, 'node_modules'));
  symlinkSync(ROOT, join(root, 'node_modules/dsh-steersman'));
  for (const name of ['xstate', 'langchain'])
    symlinkSync(join(ROOT, 'node_modules', name), join(root, 'node_modules', name));
  const env = { PATH: process.env.PATH, HOME: home };
  const { exitCode, stderr } = await execa({
    cwd: workspace,
    env,
    extendEnv: false,
    reject: false,
  })`node main.mjs`;
  expect(exitCode, stderr).toBe(0);
});
