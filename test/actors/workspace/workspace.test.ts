import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { EMPTY_TREE } from '../../../actors/workspace/object-store.ts';
import { Workspace } from '../../../actors/workspace/workspace.ts';
import { project } from './fixture.ts';

afterEach(() => vi.unstubAllEnvs());

async function changedBy(workspace, change) {
  const before = await workspace.capture();
  change();
  return workspace.changedPaths(before, await workspace.capture());
}

async function contentsOf(workspace) {
  const changes = await workspace.store.changes(EMPTY_TREE, await workspace.capture());
  const files = changes.filter(({ after }) => after.kind !== 'folder');
  return Object.fromEntries(files.map(({ path, after }) => [path, after.reason ?? 'stored']));
}

const numbered = (folder, count) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`${folder}/${index}`, `${index}`]));

describe('capture', () => {
  it('gives the tree that git itself would write', async () => {
    const { workspace, git, commit } = project({
      'a.b': '1',
      'a/b': '2',
      a0: '',
      'é\n"': '3',
      ...numbered('n', 150),
    });
    commit();
    expect(await workspace.capture()).toBe(git('rev-parse', 'HEAD^{tree}').trim());
    await workspace.store.git(['fsck', '--strict']);
  });

  it('needs no process when nothing has changed, even in a new process', async () => {
    const { workspace, root, stateDir, write } = project({ 'a.txt': 'a', 'src/b.txt': 'b' });
    const tree = await workspace.capture();
    vi.stubEnv('PATH', '');
    write({ 'a.txt': 'a' });
    expect(await new Workspace(root, stateDir).capture()).toBe(tree);
    expect(await workspace.changedPaths(tree, tree)).toEqual([]);
  });

  it('sees an edit that keeps the size and the modification time', async () => {
    const { workspace, write, at } = project({ a: '1' });
    utimesSync(at('a'), 1, 1);
    await setTimeout(50);
    for (const content of ['2', '3', '4']) {
      const edit = () => {
        write({ a: content });
        utimesSync(at('a'), 1, 1);
      };
      expect(await changedBy(workspace, edit)).toEqual(['a']);
    }
  });

  it('sees two folders change places, though they were made in the same instant', async () => {
    const { workspace, root } = project(numbered('filler', 200));
    execFileSync('sh', ['-c', 'mkdir -p a/sub b/sub; touch a/sub/x b/sub/y'], { cwd: root });
    await setTimeout(50);
    const swap = () => execFileSync('sh', ['-c', 'mv a c; mv b a; mv c b'], { cwd: root });
    expect(await changedBy(workspace, swap)).toEqual(['a/sub/x', 'a/sub/y', 'b/sub/x', 'b/sub/y']);
  });

  it('is sound after other processes are killed midway', async () => {
    const { workspace, root, stateDir, git, commit } = project(numbered('src', 300));
    const script = `
      import { writeFileSync } from 'node:fs';
      import { Workspace } from '${new URL('../../../actors/workspace/workspace.ts', import.meta.url)}';
      const workspace = new Workspace(...process.argv.slice(1));
      for (let round = 0; ; round++) {
        for (let file = 0; file < (round % 2 ? 3 : 150); file++) writeFileSync('src/' + file, process.pid + ' ' + round + ' ' + file);
        await workspace.capture();
        if (round === 1) console.log();
      }`;
    const killed = [0, 15, 40].map(async (delay) => {
      const args = [
        '--import',
        createRequire(import.meta.url).resolve('tsx'),
        '--input-type=module',
        '-e',
        script,
      ];
      const child = spawn(process.execPath, [...args, root, stateDir], { cwd: root });
      await once(child.stdout, 'data');
      await setTimeout(delay);
      child.kill('SIGKILL');
      await once(child, 'exit');
    });
    await Promise.all(killed);
    commit();
    const tree = await workspace.capture();
    expect(tree).toBe(git('rev-parse', 'HEAD^{tree}').trim());
    await workspace.store.git(['rev-list', '--objects', tree]);
  });

  it('covers small ignored files, and names what it skips', async () => {
    const { workspace } = project(
      {
        '.gitignore': '.env\nsecrets/\ndata/\n*.db\n',
        '.env': 'KEY=1',
        'secrets/key': 'k',
        'app.db': 'x'.repeat(60),
        'video.mp4': 'x'.repeat(200),
        'node_modules/a/index.js': '',
        ...numbered('data/deep', 10),
      },
      { fileBytes: [100], ignoredFileBytes: 50, ignoredFolder: { entries: 5, bytes: 1000 } },
    );
    expect(await contentsOf(workspace)).toEqual({
      '.gitignore': 'stored',
      '.env': 'stored',
      'secrets/key': 'stored',
      'app.db': 'large',
      'video.mp4': 'large',
      node_modules: 'generated',
      data: 'ignored',
    });
  });

  it('runs nothing that the workspace configures, and leaves its repository alone', async () => {
    const { workspace, base, at, write, git, commit } = project({ a: '1', '.gitignore': '*.tmp' });
    commit();
    const script = join(base, 'script.sh');
    writeFileSync(script, `#!/bin/sh\ntouch ${base}/ran\n`, { mode: 0o755 });
    for (const key of ['core.fsmonitor', 'filter.x.clean', 'diff.external']) git('config', key, script);
    vi.stubEnv('GIT_DIR', at('.git'));
    vi.stubEnv('GIT_OBJECT_DIRECTORY', at('.git/objects'));
    const listing = () => execFileSync('ls', ['-lRA', at('.git')], { encoding: 'utf8' });
    const before = [listing(), readFileSync(at('.git/index'))];
    const edit = () => write({ '.gitattributes': '* filter=x', a: '2', 'b.tmp': '' });
    expect(await changedBy(workspace, edit)).toEqual(['.gitattributes', 'a']);
    expect(existsSync(join(base, 'ran'))).toBe(false);
    expect([listing(), readFileSync(at('.git/index'))]).toEqual(before);
  });

  it('agrees with other captures that run at once, and survives a damaged cache', async () => {
    const { workspace, root, stateDir } = project(numbered('src', 20));
    const trees = await Promise.all([1, 2, 3, 4].map(() => new Workspace(root, stateDir).capture()));
    writeFileSync(workspace.store.file('stat-cache'), 'damaged');
    expect(new Set([...trees, await workspace.capture()]).size).toBe(1);
    expect(statSync(workspace.store.folder).mode & 0o077).toBe(0);
  });

  it('leaves out a state folder that lies in the workspace', async () => {
    const { root, at } = project({ a: '1' });
    expect(await contentsOf(new Workspace(root, at('state')))).toEqual({ a: 'stored' });
  });

  it('says why it cannot', async () => {
    const { workspace, root, at } = project(numbered('src/a', 3), { entries: 1 });
    await expect(workspace.capture()).rejects.toThrow(/too large for checkpoints: it holds more than 1 /);
    rmSync(at('src'), { recursive: true });
    await expect(workspace.capture(), 'does not scan again at once').rejects.toThrow(/too large/);
    rmSync(root, { recursive: true });
    await expect(workspace.capture()).rejects.toThrow(/does not exist/);
    vi.stubEnv('PATH', '');
    await expect(project().workspace.capture()).rejects.toThrow(/need git on the PATH/);
  });
});

describe('changedPaths', () => {
  it('names added, edited, deleted and re-permissioned files, in nested repositories too', async () => {
    const { workspace, write, at, commit } = project({
      a: '1',
      b: '1',
      '50%': '1',
      'lib/c': '1',
      'lib/d': '1',
    });
    commit('lib');
    const edit = () => {
      write({ a: '2', 'lib/c': '2', 'new/e': '' });
      rmSync(at('b'));
      chmodSync(at('50%'), 0o600);
      chmodSync(at('lib'), 0o700);
      commit('lib');
    };
    expect(await changedBy(workspace, edit)).toEqual(['50%', 'a', 'b', 'lib/c', 'new/e']);
  });

  it('leaves out ignored files and build output, unless they are tracked', async () => {
    const { workspace, write, commit } = project({ 'build/make.js': '1', 'kept.tmp': '1' });
    commit();
    write({ '.gitignore': '\ufeff*.tmp\r\n', 'sub/.gitignore': '!wanted.tmp\n' });
    const paths = ['build/make.js', 'kept.tmp', 'src/build/a.js', 'sub/wanted.tmp'];
    const noise = ['dist/a.js', 'a.tmp', 'sub/b.tmp', '__pycache__/a.pyc', 'node_modules/a'];
    const edit = () => write(Object.fromEntries([...paths, ...noise].map((path) => [path, '2'])));
    expect(await changedBy(workspace, edit)).toEqual(paths);
  });
});
