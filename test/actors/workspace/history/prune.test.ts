import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { expect, it } from 'vitest';
import { History } from '../../../../actors/workspace/history/history.ts';
import { pruneIfDue } from '../../../../actors/workspace/history/prune.ts';
import { undoSteps } from '../../../../actors/workspace/rollback/rollback.ts';
import { Workspace } from '../../../../actors/workspace/workspace.ts';
import { project, supervised } from '../fixture.ts';

const age = (folder, days) =>
  execFileSync('find', [folder, '-exec', 'touch', '-d', `${days} days ago`, '{}', '+']);

it('deletes what only old sessions held, and keeps the rest restorable', async () => {
  const { workspace, history, agent, write, read, stateDir } = supervised({ a: 'old' });
  const old = new History(workspace, 'old');
  const forgotten = await old.checkpoint('start', '');
  await pruneIfDue(workspace.store);
  age(stateDir, 20);

  write({ a: 'kept' });
  const start = await history.checkpoint('start', '');
  await agent.write('a', 'edited');
  const many = Object.fromEntries(Array.from({ length: 200 }, (_, index) => [`many/${index}`, `${index}`]));
  write(many);
  await workspace.capture();
  age(workspace.store.file('objects'), 5);
  await pruneIfDue(workspace.store);

  expect(old.checkpoints()).toEqual([]);
  await expect(workspace.store.git(['cat-file', '-e', forgotten.tree])).rejects.toThrow();
  await undoSteps(history, await history.steps(start), 'it');
  expect(read('a')).toBe('kept');
  await workspace.store.git(['fsck', '--strict', await workspace.capture()]);
});

it('deletes the store of a workspace that is no longer used', async () => {
  const { workspace, stateDir } = project({ a: '1' });
  await workspace.capture();
  age(stateDir, 20);
  const other = new Workspace(project().root, stateDir);
  await other.capture();
  await pruneIfDue(other.store);
  expect([workspace, other].map(({ store }) => existsSync(store.folder))).toEqual([false, true]);
});
