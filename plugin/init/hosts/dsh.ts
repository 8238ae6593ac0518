import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import manifest from '../../../package.json' with { type: 'json' };
import { settingIn } from '../edits.ts';
import { packageRoot } from '../launcher.ts';
import { type Check, ok, problem } from '../setup.ts';

const DEFAULT_PROFILES = ['web', 'headless'];

const profilesFolder = () => join(process.env.DSH_HOME || join(homedir(), '.dsh'), 'profiles');
const manifestOf = (profile: string) => join(profilesFolder(), profile, 'package.json');
const hasPlugin = (profile: string) =>
  settingIn([manifestOf(profile)], ['dependencies', manifest.name]) !== undefined;

function existingProfiles(): string[] {
  const folder = profilesFolder();
  return existsSync(folder) ? readdirSync(folder).filter((profile) => existsSync(manifestOf(profile))) : [];
}

/** The dsh commands that are still needed. The plugin brings its own tools and skill. */
export function dshCommands(chosen: string[] | undefined, remove: boolean): string[][] {
  const profiles = chosen ?? [...new Set([...DEFAULT_PROFILES, ...existingProfiles()])];
  const action = remove ? ['remove', manifest.name] : ['add', `link:${packageRoot()}`];
  return profiles
    .filter((profile) => hasPlugin(profile) === remove)
    .map((profile) => ['dsh', 'plugin', '--profile', profile, ...action]);
}

export async function runDsh([program = '', ...args]: string[]): Promise<string> {
  const { failed, code, stdout, all } = await execa(program, args, {
    reject: false,
    all: true,
    stdin: 'ignore',
  });
  if (failed)
    throw new Error(
      code === 'ENOENT' ? 'dsh is not on the PATH.' : `dsh ${args.join(' ')} failed:\n${all.slice(-1000)}`,
    );
  return stdout;
}

/** Asks dsh what each profile with the plugin would load. With no such profile there are no checks. */
export async function diagnoseDsh(): Promise<Check[]> {
  const checks: Check[] = [];
  for (const profile of existingProfiles().filter(hasPlugin)) {
    const entry = join(
      profilesFolder(),
      profile,
      'node_modules',
      manifest.name,
      manifest.exports['.'].default,
    );
    checks.push(
      existsSync(entry)
        ? await loadedBy(profile)
        : problem(
            `Profile ${profile} names the plugin, but ${entry} is missing. Remove it and add it again.`,
          ),
    );
  }
  return checks;
}

async function loadedBy(profile: string): Promise<Check> {
  const rows = (await runDsh(['dsh', '--profile', profile, '--dump-config'])).split(/^(?=- )/m);
  const row = rows.find((text) => text.includes(`name: ${manifest.name}\n`));
  if (row && !/^ {2}disabled: true/m.test(row)) return ok(`Profile ${profile} loads the plugin.`);
  return problem(`Profile ${profile} has the plugin, but its row is ${row ? 'disabled' : 'missing'}.`);
}
