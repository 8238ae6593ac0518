import { Argument, type Command, Option } from 'commander';
import { type HookHost, hookHosts } from '../../hooks/adapters.ts';
import { UNLESS_USER_FLAG } from '../../hooks/user-hook.ts';
import type { InitReport } from '../../init/init.ts';
import { givenSettings } from '../options.ts';
import { EXIT_CHECK_FAILED, report, reporting, table } from '../output.ts';

type HostName = HookHost | 'dsh';

interface InitFlags {
  project?: boolean;
  profile?: string[];
  dryRun?: boolean;
  remove?: boolean;
}

const hostArgument = (usage: string, hosts: string[] = ['dsh', ...hookHosts]) =>
  new Argument(usage, 'the agent host').choices(hosts);

/** The commands that attach Steersman to an agent host, and those that the host then runs. */
export function register(program: Command): void {
  const init = reporting(program, 'init', "attach Steersman's hooks, tools and skill to a host")
    .addArgument(hostArgument('<host>'))
    .addOption(new Option('--user', 'for all your projects (the default)').conflicts('project'))
    .option('--project', 'for the project in this folder alone')
    .option('--profile <names...>', 'for these profiles of dsh (default: all)')
    .option('--dry-run', 'show what would change, and change nothing')
    .option('--remove', 'take it away again');
  init.action(async (host: HostName, { project, profile, dryRun = false, remove = false }: InitFlags) => {
    if (profile && host !== 'dsh') throw new Error('--profile is for dsh alone.');
    const scope = { name: project ? 'project' : 'user', folder: process.cwd() } as const;
    const done = await (await import('../../init/init.ts')).init(host, {
      scope,
      dryRun,
      remove,
      profiles: profile,
    });
    report(init, { host, scope: scope.name, dryRun, ...done }, () => describeInit(done, dryRun));
  });

  const doctor = reporting(
    program,
    'doctor',
    'prove that the set-up is live, or name what is wrong',
  ).addArgument(hostArgument('[host]'));
  doctor.action(async (host?: HostName) => {
    const checks = await (await import('../../init/doctor.ts')).doctor(
      process.cwd(),
      host,
      givenSettings(doctor),
    );
    const ok = checks.every(({ status }) => status !== 'problem');
    report(doctor, { ok, checks }, () =>
      table(
        checks.map(({ status, subject, message }) => [
          status === 'problem' ? 'PROBLEM' : status,
          subject,
          message,
        ]),
      ),
    );
    if (!ok) process.exitCode = EXIT_CHECK_FAILED;
  });

  const hook = program
    .command('hook')
    .description("answer one of a host's hook events, from stdin")
    .addArgument(hostArgument('<host>', hookHosts))
    .option(UNLESS_USER_FLAG, "do nothing if the user's own hooks file has Steersman's hook too");
  hook.action(async (host: HookHost) => {
    const { runHook } = await import('../../hooks/main.ts');
    await runHook(host, { unlessUserHook: hook.opts().unlessUserHook, overrides: givenSettings(hook) });
  });

  const mcp = program
    .command('mcp')
    .description("serve Steersman's tools over MCP on stdio")
    .addOption(
      new Option('--host <name>', 'the host that starts it').choices([...hookHosts, 'mcp']).default('mcp'),
    );
  mcp.action(async ({ host }: { host: string }) =>
    (await import('../../mcp/server.ts')).serveTools(host, givenSettings(mcp)),
  );
}

function describeInit({ changes, nextSteps }: InitReport, dryRun: boolean): string {
  const done = { create: 'Created', update: 'Updated', delete: 'Deleted', run: 'Ran' };
  const lines = changes.flatMap(({ action, target, what, lines = [] }) => [
    `${dryRun ? `Would ${action}` : done[action]} ${target} (${what})`,
    ...lines.map((line) => `  ${line}`),
  ]);
  const steps = nextSteps.map((step, index) => `${index + 1}. ${step}`);
  return [
    lines.join('\n') || 'Nothing to change.',
    ...(steps.length > 0 ? ['', 'Next:', ...steps] : []),
  ].join('\n');
}
