import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { copyProfile, DSH, DSH_PATH, ROOT } from './install.ts';
import { type Step, startModel } from './model.ts';

/** The folders of one user with one project. Runs that share them share their sessions. */
export interface Place {
  home: string;
  workspace: string;
  stateDir: string;
}

export interface Launch {
  /** The plugin's settings. With `false`, it is switched off. */
  settings?: object | false;
  /** Options for `driver.js`. With `turns`, it replaces the headless runner. */
  driver?: { turns?: string[]; [option: string]: unknown };
  /** More rows for the profile's patch. */
  patch?: object[];
  env?: Record<string, string | undefined>;
  task?: string;
  /** A program, with its arguments, that becomes the harness. */
  under?: string[];
}

/** Starts the real headless harness, with the packed plugin, a home of its own and no telemetry. */
export function launchHarness(
  { home, workspace, stateDir }: Place,
  { settings = {}, driver, patch = [], env, task = 'Fix the project.', under = [] }: Launch,
) {
  const dshHome = join(home, '.dsh');
  mkdirSync(dshHome, { recursive: true });
  copyProfile(dshHome);
  const rows = [
    { id: 'tool-web', disabled: true },
    { id: 'steersman', ...(settings ? { config: settings } : { disabled: true }) },
    ...(driver
      ? [{ insert: [{ id: 'driver', name: join(ROOT, 'test/harness/driver.js'), config: driver }] }]
      : []),
    ...(driver?.turns ? [{ id: 'headless-runner', disabled: true }] : []),
    ...patch,
  ];
  const overlay = join(home, 'overlay.yml');
  writeFileSync(overlay, JSON.stringify(rows));
  const [program, ...args] = [...under, ...DSH, '--profile', 'headless', '--patch', overlay, task];
  return execa(program, args, {
    cwd: workspace,
    extendEnv: false,
    env: {
      PATH: DSH_PATH,
      HOME: home,
      DSH_HOME: dshHome,
      STEERSMAN_HOME: stateDir,
      DSH_TELEMETRY_MODE: 'DISABLED',
      ...env,
    },
    stdin: 'ignore',
    reject: false,
  });
}

export interface Run extends Launch {
  script: Step[];
  subagents?: Record<string, Step[]>;
  onLaunch?(harness: ReturnType<typeof launchHarness>): void;
}

/** Runs the harness to its end against a scripted model, and gives what the model and the terminal saw. */
export async function runHarness(place: Place, { script, subagents, onLaunch, ...launch }: Run) {
  const model = await startModel(script, subagents);
  try {
    const env = { DEEPSEEK_API_KEY: 'scripted', DEEPSEEK_BASE_URL: model.url, ...launch.env };
    const harness = launchHarness(place, { ...launch, env });
    onLaunch?.(harness);
    const { exitCode, stdout, stderr } = await harness;
    const fresh = (conversation: string) =>
      model.requests
        .filter((request) => request.conversation === conversation)
        .flatMap((request) => request.fresh);
    const resultsOf = (conversation: string) =>
      fresh(conversation)
        .filter(({ role }) => role === 'tool')
        .map(({ text }) => text);
    return {
      exitCode,
      stdout,
      stderr,
      requests: model.requests,
      /** The main agent's tool results, in order. */
      results: resultsOf('main'),
      resultsOf,
      /** Steersman's messages to the main agent, in order. */
      notices: fresh('main')
        .filter(({ role, text }) => role === 'user' && text.includes('[Steersman]'))
        .map(({ text }) => text),
    };
  } finally {
    model.close();
  }
}

/** Runs the built `steersman` command. */
export function steersman({ home, workspace, stateDir }: Place, args: string[], options = {}) {
  const env = { PATH: process.env.PATH, HOME: home, STEERSMAN_HOME: stateDir };
  return execa(process.execPath, [join(ROOT, 'dist/cli.js'), ...args], {
    cwd: workspace,
    extendEnv: false,
    env,
    reject: false,
    ...options,
  });
}
