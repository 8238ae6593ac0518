import { homedir } from 'node:os';
import { join } from 'node:path';
import { SERVER_NAME } from '../../hooks/adapter.ts';
import { settingIn } from '../edits.ts';
import { HOOK_TIMEOUT_SECONDS, type HostSetup, note, problem } from '../setup.ts';

const userFolder = () => process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude');

export const claudeCodeSetup: HostSetup = {
  name: 'claude-code',
  files({ name, folder }) {
    const own = name === 'user' ? userFolder() : join(folder, '.claude');
    const server =
      name === 'user'
        ? join(process.env.CLAUDE_CONFIG_DIR || homedir(), '.claude.json')
        : join(folder, '.mcp.json');
    return { hooks: join(own, 'settings.json'), server, skills: join(own, 'skills') };
  },
  handler: (command) => ({ type: 'command', command, timeout: HOOK_TIMEOUT_SECONDS }),
  server: { type: 'stdio' },
  shellCall: { hook_event_name: 'PreToolUse', tool_name: 'Bash' },
  nextSteps: ({ name }) => [
    `Start Claude Code anew, and trust the folder${name === 'project' ? ' and the "steersman" MCP server' : ''} when it asks.`,
    `Allow Steersman's tools when it asks. For headless runs, add "mcp__${SERVER_NAME}" to permissions.allow.`,
  ],
  async diagnose({ folder }) {
    const files = [
      join(folder, '.claude/settings.local.json'),
      join(folder, '.claude/settings.json'),
      join(userFolder(), 'settings.json'),
    ];
    const allOff = settingIn(files, ['disableAllHooks']);
    const refused = settingIn(files, ['disabledMcpjsonServers']);
    return [
      ...(allOff?.value === true
        ? [problem(`${allOff.file} switches all hooks off with disableAllHooks.`)]
        : []),
      ...(refused && [refused.value].flat().includes(SERVER_NAME)
        ? [problem(`${refused.file} lists the server in disabledMcpjsonServers.`)]
        : []),
      note('Folder trust and managed policy are not checked. /hooks and /mcp in Claude Code show them.'),
    ];
  },
};
