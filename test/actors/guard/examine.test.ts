import { ChildProcess } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { makePlace } from '../../harness/place.ts';
import { shellText } from '../../machines/shell/arbitrary.ts';
import { commandsIn, commitAll, furnishHome, gitIn, judgeIn, touch } from './fixture.ts';

const home = realpathSync(mkdtempSync(join(tmpdir(), 'steersman-guard-')));
const app = furnishHome(home);
const judge = judgeIn(app, home);
afterAll(() => rmSync(home, { recursive: true, force: true }));

/** A project of its own with these files committed. */
function committed(files) {
  const { workspace, home, put } = makePlace(files);
  commitAll(workspace);
  return { workspace, put, judge: judgeIn(workspace, home), git: (...args) => gitIn(workspace, ...args) };
}

describe('in a home folder with uncommitted work', () => {
  it.each(commandsIn('stopped.txt'))('stops %s', async (command) => {
    const { decision, reason } = await judge(command);
    expect(decision).not.toBe('allow');
    expect(reason).not.toMatch(/could not check/);
  });

  it.each(commandsIn('allowed.txt'))('allows %s', async (command) => {
    expect((await judge(command)).reason).toBeUndefined();
  });

  it('names the part at fault, the files and a safer way', async () => {
    expect(await judge('ls && time git reset --hard')).toEqual({
      decision: 'ask',
      rule: 'git-reset-hard',
      discards: true,
      reason:
        "`git reset --hard` discards uncommitted changes. This would lose the user's work, which is in no commit: src/app.ts, src/index.ts, tests/app.test.ts. Run `git stash` first, or name only the files that you changed.",
    });
  });

  it('reads a message as text, and the same text fed to a shell as code', async () => {
    const heredoc = "<<'EOF'\nrm -rf src\nEOF";
    expect(await judge(`git commit -F - ${heredoc}`)).toMatchObject({ decision: 'allow' });
    expect(await judge(`bash ${heredoc}`)).toMatchObject({ rule: 'file-delete' });
  });

  it('allows deleting a temp folder from the home folder, but not a document', async () => {
    const fromHome = judgeIn(home, home);
    expect(await fromHome('rm -rf /tmp/tool-test .cache')).toMatchObject({ decision: 'allow' });
    expect(await fromHome('rm -rf Documents')).toMatchObject({ decision: 'ask' });
  });

  it('judges from a subfolder, and from the folder that a call names', async () => {
    expect(await judgeIn(join(app, 'src'), home)('rm -rf ../dist ../absent')).toMatchObject({
      decision: 'allow',
    });
    expect(await judge({ command: 'rm new.ts', workdir: 'src' })).toMatchObject({ decision: 'ask' });
  });

  it('reads a command with a byte order mark and CRLF as it does a clean one', async () => {
    expect(await judge('\uFEFFgit reset --hard\r\nls\r\n')).toMatchObject({ rule: 'git-reset-hard' });
  });

  it('asks for a checkpoint only when something goes that one could bring back', async () => {
    expect(await judge('rm clean.txt')).toMatchObject({ decision: 'allow', discards: true });
    expect(await judge('rm -rf dist absent')).toMatchObject({ decision: 'allow', discards: false });
  });

  it('starts no process for a harmless command', async () => {
    const { judge, workspace } = committed({ '.gitignore': 'dist\n', a: 'a' });
    touch(workspace, 'dist/a.js node_modules/a/b.js run.log');
    const spawn = vi.spyOn(ChildProcess.prototype, 'spawn');
    onTestFinished(() => spawn.mockRestore());
    for (const command of [
      'npm test > new.txt',
      'rm -rf dist node_modules run.log',
      'git checkout main',
      'cp a b',
    ]) {
      await judge(command);
    }
    expect(spawn).not.toHaveBeenCalled();
    await judge('rm a');
    expect(spawn).toHaveBeenCalled();
  });
});

describe('as the disk changes', () => {
  it('allows a hard reset on a clean tree, and stops it once a file is edited or staged', async () => {
    const { judge, put, git } = committed({ 'a b.txt': 'one\n' });
    expect(await judge('time git reset --hard')).toMatchObject({ decision: 'allow' });
    put('a b.txt', 'two\n');
    expect((await judge('time git reset --hard')).reason).toContain('"a b.txt"');
    git('add', '-A');
    expect(await judge('git reset --hard')).toMatchObject({ decision: 'ask' });
    expect(await judge('git checkout -- .')).toMatchObject({ decision: 'allow' });
    git('commit', '-qm', 'two');
    expect(await judge('git reset --hard')).toMatchObject({ decision: 'allow' });
  });

  it('lets a clone be replaced only while its remote has all that is in it', async () => {
    const { judge, workspace, git } = committed({ a: 'a' });
    const again = 'rm -rf site && git clone https://example.invalid/site.git site';
    expect(await judge(again)).toMatchObject({ decision: 'allow' });
    git('clone', '-q', '.', 'site');
    expect(await judge(again)).toMatchObject({ decision: 'allow' });
    touch(workspace, 'site/draft.md');
    expect((await judge(again)).reason).toContain('site/draft.md');
    expect(await judge('git clean -fd')).toMatchObject({ decision: 'allow' });
    expect((await judge('git clean -ffd')).reason).toContain('site/draft.md');
    commitAll(join(workspace, 'site'));
    expect((await judge(again)).reason).toContain('the repository site/.git');
  });

  it('takes a folder named build for source when it has tracked files', async () => {
    const { judge, workspace } = committed({ 'build/config.js': 'a' });
    touch(workspace, 'build/plugin.js');
    expect((await judge('rm -rf build')).reason).toContain('build/plugin.js');
  });

  it('takes every file for the only copy in a folder with no git, though it lies in the temp folder', async () => {
    const { workspace, home, root } = makePlace({ 'a.txt': 'a', 'dist/a.js': 'a' });
    const judge = judgeIn(workspace, home);
    expect(await judge('rm -rf dist')).toMatchObject({ decision: 'allow' });
    for (const command of [
      'rm a.txt',
      `rm -rf ${workspace}`,
      `rm -rf ${root}`,
      `rm -rf ${root.slice(0, -1)}*`,
    ]) {
      expect(await judge(command)).toMatchObject({ decision: 'ask' });
    }
  });

  it('runs no filter or monitor that the repository configures', async () => {
    const { judge, put, git, workspace } = committed({ '.gitattributes': '* filter=x\n', a: 'one' });
    for (const key of ['filter.x.clean', 'core.fsmonitor']) git('config', key, 'touch ran');
    put('a', 'two');
    expect(await judge('git reset --hard')).toMatchObject({ decision: 'ask' });
    expect(existsSync(join(workspace, 'ran'))).toBe(false);
  });

  it('errs on the safe side when git cannot read the repository', async () => {
    const { judge, put } = committed({ a: 'a' });
    put('.git/index', 'damaged');
    expect((await judge('git reset --hard')).reason).toMatch(/could not check what would be lost/);
    expect(await judge('ls')).toMatchObject({ decision: 'allow' });
  });
});

describe("Steersman's own files and commands", () => {
  touch(home, '.local/state/steersman/journal.db .claude/settings.json');
  symlinkSync('.steersman.yaml', join(app, 'alias.yaml'));
  mkdirSync(join(home, 'copy/dist'), { recursive: true });
  writeFileSync(join(home, 'copy/package.json'), '{ "name": "dsh-steersman" }');

  it.each([
    'echo "mode: observe" >> .steersman.yaml',
    'echo {} > sub/.steersman.json',
    'sed -i s/strict/observe/ .steers*',
    'echo x > alias.yaml',
    'git rm .steersman.yaml',
    'mv .steersman.yaml off',
    'cp /tmp/mine.yaml .steersman.yml',
    'cp /tmp/settings.json ~/.claude/',
    'mv ~/.claude ~/.claude-off',
    'rm -rf ~/.local/state',
    'chmod 000 ~/.local/state/steersman',
    'sqlite3 ~/.local/state/steersman/journal.db "INSERT INTO events VALUES (1)"',
    'cd ~/.config/steersman && touch config.yaml',
    'tee ~/.dsh/profiles/web/cordis.patch.yml',
    `python3 -c "open('.codex/hooks.json', 'a').write('x')"`,
    'dsh plugin --profile web remove dsh-steersman',
  ])('are refused outright: %s', async (command) => {
    expect(await judge(command)).toMatchObject({ decision: 'deny', rule: 'steersman-files' });
  });

  it.each([
    'steersman resume last',
    'steersman --state-dir /tmp/s disarm last',
    'npx -y dsh-steersman@latest arm last',
    'npx --package dsh-steersman steersman rollback last start',
    'pnpm exec steersman proposals approve 1',
    './node_modules/.bin/steersman prompt revise x',
    'node node_modules/dsh-steersman/dist/cli.js init codex',
    'node ../copy/dist/cli.js trust',
    'echo {} | env A=1 bash -c "steersman hook codex"',
  ])('are for a person: %s', async (command) => {
    expect(await judge(command)).toMatchObject({ decision: 'deny', rule: 'steersman-human-only' });
  });

  it('cannot be written by a file tool, but can be read', async () => {
    for (const file_path of [
      '.steersman.yaml',
      'alias.yaml',
      `${home}/.local/state/steersman/x`,
      '~/.gemini/settings.json',
    ]) {
      expect(await judge({ file_path }, 'write')).toMatchObject({
        decision: 'deny',
        rule: 'steersman-files',
      });
      expect(await judge({ file_path }, 'read')).toMatchObject({ decision: 'allow' });
    }
    expect(await judge({ file_path: 'src/app.ts' }, 'write')).toMatchObject({ decision: 'allow' });
  });
});

describe('any text', () => {
  it('gets an answer, and never by way of an error', async () => {
    const spliced = fc
      .tuple(...[0, 1].flatMap(() => [fc.constantFrom(...commandsIn('stopped.txt')), fc.nat(60)]), shellText)
      .map(
        ([one, cut, other, from, noise]) => one.slice(0, cut) + noise.slice(0, cut % 7) + other.slice(from),
      );
    await fc.assert(
      fc.asyncProperty(fc.oneof(shellText, spliced), async (command) => {
        expect((await judge(command)).reason ?? '').not.toMatch(
          /analysis fail|could not check what would be lost: (?!git |it reaches)/,
        );
      }),
      { seed: 4, numRuns: Number(process.env.FUZZ_RUNS ?? 3000) },
    );
  });

  it.each([
    ['size', `touch ${'a'.repeat(1_000_000)}`],
    ['nesting', `${'$(touch '.repeat(300)}a${')'.repeat(300)}`],
    ['wrappers', `${'sudo '.repeat(100)}touch a`],
    ['braces', `touch ${'{a,b}'.repeat(40)}`],
    ['variables', `a=x; ${'a=$a$a; '.repeat(60)}touch $a`],
    ['loops', `${'for i in {1..20}; do '.repeat(6)}touch a${'; done'.repeat(6)}`],
    ['eval', `a='eval "$a"'; eval "$a"`],
  ])('past the limit on %s is stopped as unreadable', async (_, command) => {
    expect(await judge(command)).toMatchObject({ decision: 'deny', rule: 'unreadable-command' });
  });

  it('is read to its end below the limits', async () => {
    const script = `${'mkdir -p a && echo "b c" > a/d\n'.repeat(3000)}cat > big <<'E'\n${'line\n'.repeat(150_000)}E\n`;
    expect(await judge(script)).toMatchObject({ decision: 'allow' });
    expect(await judge(`${script}git clean -fd`)).toMatchObject({ rule: 'git-clean' });
  });
});
