import { homedir } from 'node:os';
import { join } from 'node:path';
import { listOf, type Payload } from '../../hooks/adapter.ts';
import { codexHome, isOurHook, UNLESS_USER_FLAG } from '../../hooks/user-hook.ts';
import { converse } from '../converse.ts';
import { type Check, HOOK_TIMEOUT_SECONDS, type HostSetup, ok, problem, type Scope } from '../setup.ts';

const TRUST_HOOKS = "Start codex, type /hooks and trust Steersman's hooks.";

export const codexSetup: HostSetup = {
  name: 'codex',
  files({ name, folder }) {
    const own = name === 'user' ? codexHome() : join(folder, '.codex');
    const skills = join(name === 'user' ? homedir() : folder, '.agents/skills');
    return { hooks: join(own, 'hooks.json'), server: join(own, 'config.toml'), skills };
  },
  handler: (command, { name }) => ({
    type: 'command',
    command: name === 'user' ? command : `${command} ${UNLESS_USER_FLAG}`,
    timeout: HOOK_TIMEOUT_SECONDS,
  }),
  server: {
    // Codex filters a server's environment, and the server must find the state that the hooks write.
    env_vars: ['STEERSMAN_HOME', 'STEERSMAN_DATABASE_URL', 'XDG_STATE_HOME', 'XDG_CONFIG_HOME'],
    default_tools_approval_mode: 'approve',
  },
  shellCall: { hook_event_name: 'PreToolUse', tool_name: 'Bash' },
  nextSteps: ({ name }) => [
    ...(name === 'project' ? ['Trust this project when Codex asks: until then it ignores these files.'] : []),
    `${TRUST_HOOKS} Codex skips an untrusted hook without a word.`,
  ],
  diagnose,
};

/** Only Codex knows how it hashes a hook, so it is asked. */
async function diagnose(scope: Scope): Promise<Check[]> {
  const offline = ['features.plugins=false', 'features.apps=false', 'analytics.enabled=false'].flatMap(
    (setting) => ['-c', setting],
  );
  let listed: Payload;
  try {
    listed = await converse(['codex', ...offline, 'app-server'], { cwd: scope.folder }, [
      { method: 'initialize', params: { clientInfo: { name: 'steersman', version: '1' } } },
      { method: 'initialized' },
      { method: 'hooks/list', params: { cwds: [scope.folder] } },
    ]);
  } catch (error) {
    return [
      problem(
        `Codex could not say whether it trusts the hooks (${(error as Error).message}). It skips untrusted ones. ${TRUST_HOOKS}`,
      ),
    ];
  }
  const hooks = listOf(listOf(listed.data)[0]?.hooks).filter(
    ({ command, source }) => isOurHook(command) && source === scope.name,
  );
  if (hooks.length === 0) {
    const cause =
      scope.name === 'project'
        ? 'this project is not trusted, or hooks are switched off'
        : 'hooks are switched off';
    return [problem(`Codex does not load the hooks: ${cause}.`)];
  }
  const skipped = hooks.flatMap(({ eventName, enabled, trustStatus }) => {
    const state = enabled === false ? 'disabled' : trustStatus;
    return state === 'trusted' || state === 'managed' ? [] : `${eventName} (${state})`;
  });
  return [
    skipped.length > 0
      ? problem(`Codex skips these hooks: ${skipped.join(', ')}. ${TRUST_HOOKS}`)
      : ok('Codex trusts the hooks.'),
  ];
}
