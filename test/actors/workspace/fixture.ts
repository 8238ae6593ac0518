import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { LIMITS } from '../../../actors/workspace/capture/limits.ts';
import { History } from '../../../actors/workspace/history/history.ts';
import { Workspace } from '../../../actors/workspace/workspace.ts';

/** A throwaway workspace holding `files`, with a state folder beside it. */
export function project(files = {}, limits = {}) {
  const base = realpathSync(mkdtempSync(join(tmpdir(), 'steersman-workspace-')));
  onTestFinished(() => rmSync(base, { recursive: true, force: true }));
  const root = join(base, 'project');
  const stateDir = join(base, 'state');
  mkdirSync(root);
  const at = (path) => join(root, path);
  const read = (path) => readFileSync(at(path), 'utf8');
  const write = (contents) => {
    for (const [path, content] of Object.entries<string | Buffer>(contents)) {
      mkdirSync(dirname(at(path)), { recursive: true });
      writeFileSync(at(path), content);
    }
  };
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], {
      cwd: root,
      encoding: 'utf8',
      stdio: 'pipe',
    });
  const commit = (folder = '.') => {
    git('-C', folder, 'init', '-q');
    git('-C', folder, 'add', '-A');
    git('-C', folder, 'commit', '-qm', 'commit', '--allow-empty');
  };
  write(files);
  const workspace = new Workspace(root, stateDir, { ...LIMITS, ...limits });
  return { base, root, stateDir, workspace, at, read, write, git, commit };
}

/** A project with a history, in which `agent` makes calls as a host would report them. */
export function supervised(files = {}, limits = {}) {
  const fixture = project(files, limits);
  const history = new History(fixture.workspace, 'session');
  let calls = 0;
  const during = async (call, action) => {
    const numbered = { id: `${++calls}`, ...call };
    await history.beforeCall(numbered);
    await action();
    await history.afterCall(numbered);
  };
  const agent = {
    during,
    write: (path, content) =>
      during({ kind: 'edit', paths: [path] }, () => fixture.write({ [path]: content })),
    run: (command) =>
      during({ kind: 'shell', command }, () =>
        execFileSync('sh', ['-c', command], { cwd: fixture.root, stdio: 'pipe' }),
      ),
  };
  return { ...fixture, history, agent };
}

/** Every path under a folder with its mode and bytes, as `find` sees them. */
export function fingerprint(root) {
  const script = 'find . -path ./.git -prune -o -printf "%p %y %m %l\\n" -type f -exec cksum {} + | sort';
  return execFileSync('sh', ['-c', script], {
    cwd: root,
    encoding: 'latin1',
    env: { ...process.env, LC_ALL: 'C' },
  });
}
