import { cpSync, mkdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { copyProfile, DSH, ROOT } from '../harness/install.ts';
import { makeNewcomer } from './newcomer.ts';

/** The pinned harness under another version number. `change` is code that runs before it boots. */
function withHarness(version: string, change = '') {
  const user = makeNewcomer();
  mkdirSync(user.dshHome);
  copyProfile(user.dshHome);
  const [pinned, copy] = [realpathSync(join(DSH[1], '../..')), join(user.root, 'dsh')];
  for (const folder of ['lib', 'config'])
    cpSync(join(pinned, folder), join(copy, folder), { recursive: true });
  symlinkSync(join(ROOT, 'test/harness/pinned/node_modules/.pnpm/node_modules'), join(copy, 'node_modules'));
  const manifest = JSON.parse(readFileSync(join(pinned, 'package.json'), 'utf8'));
  writeFileSync(join(copy, 'package.json'), JSON.stringify({ ...manifest, version }));
  const launcher = join(copy, 'lib/start.js');
  writeFileSync(launcher, `${change}\nawait import('./bin.js');`);
  return { ...user, launcher };
}

test('an untested version of the harness gets one warning, and is supervised', async () => {
  const { expectSupervised, launcher } = withHarness('0.2.0');
  const { stderr } = await expectSupervised(launcher);
  expect(stderr.split('\n').filter((line) => line.includes('0.2.0'))).toEqual([
    'steersman: DeepSeek Harness 0.2.0 has not been tested with Steersman; 0.1.0-rc.8 has. Supervising it all the same.',
  ]);
});

test('a version that lacks what Steersman needs is refused before the model is asked', async () => {
  const change = "delete (await import('@deepseek-ai/dsh-tools')).ToolRuntime.prototype.restrict;";
  const { runAgent, launcher } = withHarness('0.0.9', change);
  const { exitCode, stderr, heard } = await runAgent(launcher);
  expect(stderr).toContain('cannot supervise DeepSeek Harness 0.0.9: its tools service lacks restrict.');
  expect({ exitCode, heard }).toEqual({ exitCode: 1, heard: '' });
});
