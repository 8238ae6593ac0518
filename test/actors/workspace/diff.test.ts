import { chmodSync, rmSync } from 'node:fs';
import { expect, it } from 'vitest';
import { diffCaptures } from '../../../actors/workspace/diff.ts';
import { project } from './fixture.ts';

it('shows how files differ, without giving away secrets', async () => {
  const { workspace, write, at } = project({ a: 'one\ntwo\n', gone: 'x\n', 'run.sh': '', '.env': 'A=1' });
  const before = await workspace.capture();
  write({ a: 'one\npassword="hunter2"\n', '.env': 'A=2', image: Buffer.of(0) });
  rmSync(at('gone'));
  chmodSync(at('run.sh'), 0o755);
  expect((await diffCaptures(workspace, before, await workspace.capture())).files).toEqual([
    { path: '.env', status: 'modified', lines: [], note: 'ignored or secret, so not shown' },
    { path: 'a', status: 'modified', lines: ['@@ -1,2 +1,2 @@', ' one', '-two', '+password="[masked]"'] },
    { path: 'gone', status: 'deleted', lines: ['@@ -1,1 +1,0 @@', '-x'] },
    { path: 'image', status: 'added', lines: [], note: 'binary' },
    { path: 'run.sh', status: 'modified', lines: [], note: 'mode 644 to 755' },
  ]);
});
