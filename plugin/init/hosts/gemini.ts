import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { isInside } from '../../../machines/shell/run/paths.ts';
import { fields, SERVER_NAME } from '../../hooks/adapter.ts';
import { isOurHook } from '../../hooks/user-hook.ts';
import { settingIn } from '../edits.ts';
import { type Check, HOOK_TIMEOUT_SECONDS, type HostSetup, ok, problem, type Scope } from '../setup.ts';

const TRUST_FOLDER =
  'Trust the folder when Gemini CLI asks, or with /permissions. It starts no MCP server in an untrusted one';

const userFolder = () => join(process.env.GEMINI_CLI_HOME || homedir(), '.gemini');

export const geminiSetup: HostSetup = {
  name: 'gemini',
  files({ name, folder }) {
    const own = name === 'user' ? userFolder() : join(folder, '.gemini');
    return {
      hooks: join(own, 'settings.json'),
      server: join(own, 'settings.json'),
      skills: join(own, 'skills'),
    };
  },
  handler: (command) => ({
    name: SERVER_NAME,
    type: 'command',
    // Gemini CLI takes a missing program for a refusal, so uninstalling Steersman would stop every call.
    command: process.platform === 'win32' ? command : `${command} || true`,
    timeout: HOOK_TIMEOUT_SECONDS * 1000,
  }),
  server: { trust: true },
  shellCall: { hook_event_name: 'BeforeTool', tool_name: 'run_shell_command' },
  nextSteps: ({ name }) => [
    `${TRUST_FOLDER}${name === 'project' ? ', and --skip-trust loads no project hooks' : ''}.`,
  ],
  diagnose,
};

async function diagnose({ folder }: Scope): Promise<Check[]> {
  const files = [join(folder, '.gemini'), userFolder()].map((own) => join(own, 'settings.json'));
  const listed = (...path: string[]) => files.flatMap((file) => settingIn([file], path)?.value ?? []);
  const hooksOn = settingIn(files, ['hooksConfig', 'enabled']);
  const allowed = listed('mcp', 'allowed');
  const faults = [
    hooksOn?.value === false && `${hooksOn.file} switches all hooks off with hooksConfig.enabled.`,
    listed('hooksConfig', 'disabled').some((name) => name === SERVER_NAME || isOurHook(name)) &&
      'The hooks are listed in hooksConfig.disabled.',
    (listed('mcp', 'excluded').includes(SERVER_NAME) ||
      (allowed.length > 0 && !allowed.includes(SERVER_NAME))) &&
      'mcp.excluded or mcp.allowed shuts the MCP server out.',
    settingIn(files.slice(1), ['security', 'folderTrust', 'enabled'])?.value !== false &&
      !isTrusted(folder) &&
      `${folder} is not trusted. ${TRUST_FOLDER}.`,
  ].filter((fault) => fault !== false);
  return faults.length > 0 ? faults.map(problem) : [ok('Gemini CLI trusts this folder, and has hooks on.')];
}

/** The most specific rule decides. */
function isTrusted(folder: string): boolean {
  if (process.env.GEMINI_CLI_TRUST_WORKSPACE === 'true') return true;
  const file = process.env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(userFolder(), 'trustedFolders.json');
  const [rule] = Object.entries(fields(settingIn([file], [])?.value))
    .filter(([path, level]) => isInside(folder, level === 'TRUST_PARENT' ? dirname(path) : path))
    .sort(([first], [second]) => second.length - first.length);
  return rule !== undefined && rule[1] !== 'DO_NOT_TRUST';
}
