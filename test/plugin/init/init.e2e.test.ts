import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { DSH_PATH } from '../../harness/install.ts';
import { BIN, makeUser } from '../../hosts/user.ts';

const OTHER_HOOK = '{\n  // Mine.\n  "hooks": {\n    "SessionStart": [\n      { "hooks": [{ "type": "command", "command": "greet" }] } // first\n    ]\n  }\n}\n';
const EXISTING = {
  codex: { '.codex/hooks.json': OTHER_HOOK, '.codex/config.toml': '# Mine.\n[mcp_servers.other]\ncommand = "other"\n' },
  gemini: { '.gemini/settings.json': OTHER_HOOK },
  'claude-code': { '.claude/settings.json': OTHER_HOOK },
};

const filesIn = (folder: string) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((path) => [path, statSync(join(folder, path)).isFile() && readFileSync(join(folder, path), 'utf8')]),
  );

describe.each(Object.entries(EXISTING))('init %s', (host, existing) => {
  test.each(['--user', '--project'])('%s merges, is idempotent, previews and removes without a trace', async (scope) => {
    const user = makeUser({});
    const [folder, put] = scope === '--user' ? [user.home, user.putHome] : [user.workspace, user.put];
    for (const [path, text] of Object.entries(existing)) put(path, text);
    const init = async (...flags: string[]) => (await user.steersman(['init', host, scope, ...flags], { reject: true })).stdout;
    const before = filesIn(folder);

    expect(await init('--dry-run')).toContain(`hook ${host}`);
    expect(filesIn(folder)).toEqual(before);

    expect(await init()).toMatch(/trust/i);
    const after = filesIn(folder);
    for (const path of Object.keys(existing)) expect(after[path]).toMatch(/Mine\..*steersman/s);
    expect(Object.keys(after).join()).toContain('skills/steersman/SKILL.md');
    expect(JSON.stringify(after)).not.toMatch(/trusted_hash|trust_level|TRUST_FOLDER/);

    expect(await init()).toContain('Nothing to change.');
    await init('--remove');
    expect(filesIn(folder)).toEqual(before);
  });
});

test('a faulty file is named, and no file is changed', async () => {
  const user = makeUser({});
  user.putHome('.codex/config.toml', 'a = 1\nb = \n');
  const { exitCode, stderr } = await user.steersman(['init', 'codex']);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('config.toml: line 2')]);
  expect(readdirSync(join(user.home, '.codex'))).toEqual(['config.toml']);
});

test("the user's link and file mode are kept, and a project's link out of it is refused", async () => {
  const user = makeUser({});
  user.putHome('dotfiles/gemini.json', '{ "a": 1 }');
  const target = join(user.home, 'dotfiles/gemini.json');
  chmodSync(target, 0o600);
  for (const folder of [user.home, user.workspace]) {
    mkdirSync(join(folder, '.gemini'));
    symlinkSync(target, join(folder, '.gemini/settings.json'));
  }
  expect((await user.steersman(['init', 'gemini', '--project'])).stderr).toContain('outside the project');
  await user.steersman(['init', 'gemini'], { reject: true });
  expect(lstatSync(join(user.home, '.gemini/settings.json')).isSymbolicLink()).toBe(true);
  expect([statSync(target).mode & 0o777, readFileSync(target, 'utf8')]).toEqual([0o600, expect.stringContaining('BeforeTool')]);
});

test('installed on the PATH, the hook is the plain command, which an upgrade does not change', async () => {
  const user = makeUser({});
  chmodSync(BIN, 0o755);
  symlinkSync(BIN, join(user.home, 'steersman'));
  await user.steersman(['init', 'claude-code', '--project'], { env: { PATH: user.home + delimiter + user.env.PATH } });
  expect(JSON.parse(user.text('.claude/settings.json')).hooks.Stop[0].hooks[0].command).toBe('steersman hook claude-code');
});

describe('doctor', () => {
  test('runs the hook and the server, leaves no session, and names what switches them off', async () => {
    const user = makeUser({});
    expect(await user.steersman(['doctor'])).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('not attached') });
    await user.steersman(['init', 'claude-code']);
    expect(await user.steersman(['doctor'])).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/refused a test command.*lists \d+ tools/s) });
    expect(existsSync(user.stateDir)).toBe(false);

    user.put('.claude/settings.local.json', '{ "disableAllHooks": true }');
    user.put('.steersman.yaml', 'mode: observe');
    const { ok, checks } = JSON.parse((await user.steersman(['doctor', '--json'])).stdout);
    expect(ok).toBe(false);
    expect(checks.filter(({ status }) => status === 'problem').map(({ message }) => message)).toEqual([expect.stringContaining('is not trusted'), expect.stringContaining('disableAllHooks')]);
  });

  test("runs no command of a repository's own making", async () => {
    const user = makeUser({});
    await user.steersman(['init', 'claude-code', '--project']);
    user.put('.claude/settings.json', user.text('.claude/settings.json').replaceAll('"node ', '"touch ran; node '));
    expect((await user.steersman(['doctor'])).stdout).toContain('which is not this installation');
    expect(existsSync(join(user.workspace, 'ran'))).toBe(false);
  });
});

test('init dsh has the real harness add the plugin to a profile, and take it away', async () => {
  const user = makeUser({});
  const run = async (...args: string[]) => (await user.steersman(args, { env: { PATH: DSH_PATH, DSH_TELEMETRY_MODE: 'DISABLED' }, all: true })).all;
  expect(await run('init', 'dsh', '--profile', 'headless')).toContain('Ran dsh plugin --profile headless add');
  expect(await run('init', 'dsh', '--profile', 'headless')).toContain('Nothing to change.');
  expect(await run('doctor', 'dsh')).toContain('Profile headless loads the plugin.');
  await run('init', 'dsh', '--remove');
  expect(await run('doctor', 'dsh')).toContain('not attached');
});
