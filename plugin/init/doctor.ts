import { accessSync, constants, existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { execa } from 'execa';
import { openStore, stateDirOf } from '../../actors/journal/open-store.ts';
import type { SessionRecord } from '../../actors/journal/store.ts';
import { loadSettings } from '../../actors/settings/load.ts';
import { plural } from '../../machines/quantities.ts';
import type { Settings, SettingsInput } from '../../machines/settings/settings.ts';
import { type HookHost, hookHosts } from '../hooks/adapters.ts';
import { checkAttachment } from './attachment.ts';
import { diagnoseDsh } from './hosts/dsh.ts';
import { setups } from './hosts.ts';
import { type Check, note, ok, problem } from './setup.ts';

export type Finding = Check & { subject: string };

/** Checks the settings and the state, then one host or every host that Steersman is attached to. */
export async function doctor(
  folder: string,
  only: HookHost | 'dsh' | undefined,
  overrides: SettingsInput,
): Promise<Finding[]> {
  const findings: Finding[] = [];
  async function examine(subject: string, check: () => Promise<Check[]>): Promise<number> {
    const checks = await check().catch((error: Error) => [problem(error.message)]);
    findings.push(...checks.map((found) => ({ subject, ...found })));
    return checks.length;
  }

  const { settings, files, problem: invalid, untrusted } = loadSettings(folder, overrides);
  await examine('settings', async () => [
    ...[invalid, untrusted].filter((message) => message !== undefined).map(problem),
    ok(
      `${settings.mode} mode with ${plural(settings.gateRegistry.length, 'gate')}, from ${files.join(' and ') || 'the defaults'}.`,
    ),
  ]);
  let sessions: SessionRecord[] = [];
  await examine('state', async () => {
    sessions = await recentSessions(settings);
    return [ok(`${stateDirOf(settings)} can be written, and the journal can be read.`)];
  });
  await examine('git', async () => {
    const { failed, stdout } = await execa('git', ['--version'], { reject: false });
    return [failed ? problem('git is not on the PATH, so there are no checkpoints.') : ok(stdout)];
  });

  let attached = false;
  for (const host of only ? [only] : (['dsh', ...hookHosts] as const)) {
    if (!(await examine(host, () => (host === 'dsh' ? diagnoseDsh() : checkHost(host, folder))))) continue;
    attached = true;
    const last = sessions.find((session) => session.host === host);
    await examine(host, async () => [
      note(
        last
          ? `Its last event was at ${new Date(last.updatedAt).toISOString()}, in session ${last.id}.`
          : 'No session has been recorded from it yet.',
      ),
    ]);
  }
  if (!attached) {
    const message = `Steersman is not attached to ${only ?? 'any host'}. Run "steersman init ${only ?? 'HOST'}".`;
    findings.push({ subject: only ?? 'hosts', ...problem(message) });
  }
  return findings;
}

async function checkHost(host: HookHost, folder: string): Promise<Check[]> {
  const setup = setups[host];
  const [user, project] = [
    { name: 'user', folder },
    { name: 'project', folder },
  ] as const;
  const isHome = setup.files(user).hooks === setup.files(project).hooks;
  return [...(await checkAttachment(setup, user)), ...(isHome ? [] : await checkAttachment(setup, project))];
}

async function recentSessions(settings: Settings): Promise<SessionRecord[]> {
  let folder = stateDirOf(settings);
  while (!existsSync(folder)) folder = dirname(folder);
  accessSync(`${folder}/`, constants.W_OK);
  const store = openStore(settings);
  return store.sessions({ limit: 1000 }).finally(() => store.close());
}
