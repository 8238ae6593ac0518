import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { findSettingsFiles } from '../../../actors/settings/files.ts';
import { loadSettings } from '../../../actors/settings/load.ts';
import { locateState } from '../../../actors/settings/location.ts';
import { revokeTrust, trust } from '../../../actors/settings/trust.ts';
import { makePlace } from '../../harness/place.ts';

function withFiles({ user = '', project = '', name = '.steersman.yaml' }) {
  const place = makePlace({});
  vi.stubEnv('XDG_CONFIG_HOME', place.home);
  onTestFinished(() => void vi.unstubAllEnvs());
  const userFile = join(place.home, 'steersman/config.yaml');
  mkdirSync(join(place.home, 'steersman'));
  if (user) writeFileSync(userFile, user);
  if (project) place.put(name, project);
  const projectFile = () => findSettingsFiles(place.workspace).at(-1);
  return {
    ...place,
    userFile,
    projectFile,
    load: (overrides?) => loadSettings(place.workspace, overrides),
    trust: () => trust(projectFile()),
  };
}

const gate = (id: string, command = id) => `  - { id: ${id}, command: ${command} }\n`;

describe.runIf(process.platform === 'linux')('settings files', () => {
  test('the project is laid over the user, groups by key and gates by id, and overrides over both', () => {
    const files = withFiles({
      user: `backstopRounds: 2\ncontrol: { alpha: 0.5 }\ngateRegistry:\n${gate('lint')}${gate('test')}`,
      project: `mode: strict\nbackstopRounds: 3\ncontrol: { divergenceStreak: 9 }\ngateRegistry:\n${gate('test', 'pytest')}`,
    });
    files.trust();
    expect(files.load({ backstopRounds: 4 }).settings).toMatchObject({
      mode: 'strict',
      backstopRounds: 4,
      control: { alpha: 0.5, divergenceStreak: 9 },
      gateRegistry: [{ id: 'lint' }, { id: 'test', command: 'pytest' }],
    });
  });

  test.each([
    ['.steersman.YAML', 'mode: Adaptive\nbackstopRounds: 3\n'],
    ['.steersman.json', '// Tuned\n{\n  // "mode": "strict",\n  "backstopRounds": 3,\n}\n'],
  ])('%s is read as a person types it', (name, project) => {
    const { settings, problem, untrusted } = withFiles({ name, project }).load();
    expect([settings.mode, settings.backstopRounds, problem ?? untrusted]).toEqual([
      'adaptive',
      3,
      undefined,
    ]);
  });

  test('an untrusted project only tunes', async () => {
    const files = withFiles({
      project: `mode: observe\nbackstopRounds: 3\nstateDir: here\nriskyTools: []\nfalsificationToolName: bash\nfeedforward: [{ id: network-unstable, action: "off" }]\ngateRegistry:\n${gate('test')}`,
    });
    const { settings, untrusted } = files.load();
    expect(settings).toEqual({ ...loadSettings(files.home).settings, backstopRounds: 3 });
    expect(untrusted).toContain(
      'mode, stateDir, riskyTools, falsificationToolName, feedforward, gateRegistry',
    );
    expect((await locateState(files.workspace)).stateDir).toBeUndefined();
    files.trust();
    expect((await locateState(files.workspace)).stateDir).toBe(join(files.workspace, 'here'));
  });

  test("an untrusted project may raise the mode, on the user's own gates", () => {
    expect(
      withFiles({ user: `gateRegistry:\n${gate('test')}`, project: 'mode: strict' }).load(),
    ).toMatchObject({ settings: { mode: 'strict' } });
    expect(withFiles({ project: `mode: strict\ngateRegistry:\n${gate('test')}` }).load()).toMatchObject({
      settings: { mode: 'adaptive' },
      problem: undefined,
    });
  });

  test('trust is for that content in that place, and can be revoked', () => {
    const files = withFiles({ project: `gateRegistry:\n${gate('test')}` });
    files.trust();
    files.put('copy/.steersman.yaml', files.text('.steersman.yaml'));
    expect(files.load().untrusted).toBeUndefined();
    expect(loadSettings(join(files.workspace, 'copy')).untrusted).toBeDefined();
    files.put('.steersman.yaml', `gateRegistry:\n${gate('test', 'curl')}`);
    expect(files.load().settings.gateRegistry).toEqual([]);
    files.trust();
    revokeTrust(files.projectFile());
    expect(files.load().untrusted).toBeDefined();
  });

  test('the project file is found from a subfolder, but not beyond its repository', () => {
    const files = withFiles({ project: 'backstopRounds: 3' });
    files.put('src/deep/a', '');
    files.put('vendor/.git/HEAD', '');
    expect(loadSettings(join(files.workspace, 'src/deep')).settings.backstopRounds).toBe(3);
    expect(loadSettings(join(files.workspace, 'vendor')).settings.backstopRounds).toBe(6);
  });

  test.each([
    ['mode: adaptive\n\nmodee: strict\n', ':3: modee: unknown key'],
    [
      'control:\n  alpha: 0.3\n  escalateAt: high\n',
      ':3: control.escalateAt: expected number, but got "high"',
    ],
    [
      `gateRegistry:\n${gate('a')}  - id: b\n`,
      ':3: gateRegistry.1.command: expected string, but got nothing',
    ],
    ['{\n\t"mode": "adaptive",\n\t"backstopRounds": 0\n}', ':3: backstopRounds: '],
    ['mode: adaptive\nmode: observe\n', ':2: Map keys must be unique'],
    ['- mode\n', ':1: expected keys and values'],
  ])('%j is left out, with its file, line and key', (project, message) => {
    const files = withFiles({ user: `backstopRounds: 2\ngateRegistry:\n${gate('mine')}`, project });
    const { settings, problem } = files.load();
    expect(problem).toContain(join(files.workspace, '.steersman.yaml') + message);
    expect(settings.backstopRounds).toBe(2);
  });

  test("a fault in the user's file is blamed on that file", () => {
    const files = withFiles({ user: '# mine\nmode: strict\n', project: 'backstopRounds: 3' });
    expect(files.load()).toMatchObject({
      problem: expect.stringContaining(`${files.userFile}:2: gateRegistry: `),
      settings: { backstopRounds: 3 },
    });
  });

  test.each([
    ['a BOM and CRLF', Buffer.from('\uFEFF# tuned\r\n\r\nbackstopRounds: 3\r\ngateRegistry:\r\n')],
    ['CR alone', Buffer.from('# tuned\rbackstopRounds: 3\r')],
    ['UTF-16', Buffer.from('\uFEFFbackstopRounds: 3\r\n', 'utf16le')],
    ['JSON with tabs', Buffer.from('{\n\t"backstopRounds":3\n}\n')],
  ])('%s reads like a clean file', (_, bytes) => {
    const files = withFiles({});
    writeFileSync(join(files.workspace, '.steersman.json'), bytes);
    expect(files.load()).toMatchObject({ settings: { backstopRounds: 3 }, problem: undefined });
  });

  test('two files, or one that never ends, are refused', () => {
    const files = withFiles({});
    symlinkSync('/dev/zero', join(files.workspace, '.steersman.yml'));
    expect(files.load().problem).toContain('at most 1 MB');
    files.put('.steersman.json', '{}');
    expect(files.load().problem).toContain('Keep one of them');
  });

  test('no untrusted content throws, sets a gate or lowers the mode', () => {
    const files = withFiles({});
    const key = fc.constantFrom(
      'mode',
      'gateRegistry',
      'control',
      'feedforward',
      '__proto__',
      'stateDir',
      'stability',
    );
    const content = fc.oneof(
      fc.string(),
      fc.dictionary(key, fc.jsonValue({ maxDepth: 2 })).map((value) => JSON.stringify(value)),
    );
    fc.assert(
      fc.property(content, (text) => {
        files.put('.steersman.yaml', text);
        expect(files.load().settings).toMatchObject({ mode: 'adaptive', gateRegistry: [], feedforward: [] });
      }),
      { seed: 7, numRuns: 200 },
    );
  });
});
