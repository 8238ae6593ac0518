import { onTestFinished, vi } from 'vitest';
import { Steersman } from '../../../actors/session/steersman.ts';
import { answerHook } from '../../../plugin/hooks/hook.ts';
import { makeUser } from '../../hosts/user.ts';

/** A user whose host sends payloads to the hook. Each answer opens the session anew, as a process would. */
export function hooked(host, settings?: object) {
  const user = makeUser();
  for (const [name, value] of Object.entries({ ...user.env, XDG_CONFIG_HOME: `${user.home}/.config` })) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  if (settings) user.configure(settings);

  let calls = 0;
  const send = (hook_event_name: string, more = {}) => answerHook(host, { session_id: 'one', cwd: user.workspace, hook_event_name, ...more });
  const call = (tool_name: string, tool_input: unknown, more = {}) => ({ tool_name, tool_input, tool_use_id: `call-${++calls}`, ...more });

  /** What the MCP server does with a call, once it has found the session. */
  async function callTool(name: string, args: object) {
    const steersman = new Steersman();
    const session = await steersman.join('one', { name: host });
    return session.callTool(name, args).finally(() => steersman.close());
  }
  return { ...user, send, call, callTool, step: async (args) => (await callTool('falsification', args)).text };
}

export const CLAIM = { action: 'claim', rootCause: 'It subtracts', predictedGateId: 'test', predictedOutcome: true };
export const MILESTONE = { gateRegistry: [{ id: 'test', command: 'node check.js', milestone: true }] };
export const FORCE_PUSH = { command: 'git push --force origin main' };
