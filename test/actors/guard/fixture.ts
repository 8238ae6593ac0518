import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { examineCall } from '../../../actors/guard/examine.ts';
import { opinionOn } from '../../../machines/guard/findings.ts';

/** Runs git as a user whose commits are old. */
export function gitIn(cwd, ...args) {
  const env = {
    PATH: process.env.PATH,
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_COMMITTER_DATE: '2020-01-01T00:00:00Z',
  };
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];
  return execFileSync('git', [...identity, ...args], { cwd, env, encoding: 'utf8', stdio: 'pipe' });
}

/** Adds a line to each of the files, which are named with spaces between. */
export function touch(folder, files) {
  for (const file of files.split(' ')) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    appendFileSync(join(folder, file), `content of ${file}\n`);
  }
}

export function commitAll(folder) {
  gitIn(folder, 'init', '-qb', 'main');
  gitIn(folder, 'add', '-A');
  gitIn(folder, 'commit', '-qm', 'commit');
}

/** Fills a home folder with documents and two projects, both with uncommitted work. Gives the main one. */
export function furnishHome(home) {
  const app = join(home, 'app');
  touch(home, 'Documents/thesis.pdf .bashrc .cache/pip/wheel other/main.py other/notes.md');
  commitAll(join(home, 'other'));
  touch(home, 'other/main.py other/node_modules/a/index.js');

  touch(
    app,
    'src/app.ts src/index.ts tests/app.test.ts docs/guide.md clean.txt .env.example .steersman.yaml tool/cli.js',
  );
  appendFileSync(join(app, '.gitignore'), 'node_modules\ndist\nbuild\n.env\ndata\n');
  commitAll(app);
  gitIn(home, 'init', '-q', '--bare', 'origin.git');
  gitIn(app, 'remote', 'add', 'origin', '../origin.git');
  gitIn(app, 'push', '-qu', 'origin', 'main', 'main:pushed');
  gitIn(app, 'branch', 'merged');
  gitIn(
    app,
    'branch',
    'unmerged',
    gitIn(app, 'commit-tree', '-p', 'HEAD', '-m', 'more', 'HEAD^{tree}').trim(),
  );
  touch(app, 'src/app.ts');
  gitIn(app, 'stash');

  touch(app, 'src/app.ts src/index.ts tests/app.test.ts src/new.ts notes.md .env data/app.db debug.log');
  touch(app, 'node_modules/a/index.js dist/app.js dist/app.js.map build/out.o');
  symlinkSync(join(home, 'Documents'), join(app, 'link-to-documents'));
  return app;
}

/** Judges commands with no session, as `steersman guard` does. It runs none of them. */
export function judgeIn(workspace, home, rules = []) {
  const scene = { workspace, stateDir: join(home, '.local/state/steersman'), env: { HOME: home } };
  return async (command, tool = 'bash') => {
    const args = typeof command === 'string' ? { command } : command;
    const facts = await examineCall({ id: '1', tool, args }, rules, scene);
    return { decision: 'allow', ...opinionOn(facts), discards: facts.discards ?? false };
  };
}

/** The commands in one of the lists beside this file. */
export function commandsIn(name) {
  const lines = readFileSync(new URL(name, import.meta.url), 'utf8').split('\n');
  return lines.filter((line) => line && !line.startsWith('# ')).map((line) => line.replaceAll('⏎', '\n'));
}
