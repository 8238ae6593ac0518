import { randomUUID } from 'node:crypto';
import { Server } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { Steersman } from '../../actors/session/steersman.ts';
import { loadSettings } from '../../actors/settings/load.ts';
import { describeTool } from '../../actors/tools/describe.ts';
import { falsificationTool } from '../../actors/tools/falsification.ts';
import { toolName, tools } from '../../actors/tools/tools.ts';
import type { SettingsInput } from '../../machines/settings/settings.ts';
import manifest from '../../package.json' with { type: 'json' };
import { SERVER_NAME, SESSION_ARGUMENT } from '../hooks/adapter.ts';
import { openCallersSession } from '../hooks/sessions.ts';
import { warn } from '../terminal.ts';
import { findCaller } from './caller.ts';

const INSTRUCTIONS =
  'Steersman supervises this session. Use these tools when one of its messages or a refusal names one, or to keep ' +
  'a task graph with evidence and audits. They run no command: when one asks for a gate or an experiment, run that ' +
  'in your own shell, exactly as given, and Steersman observes the result.';

const UNHOOKED =
  '[Steersman] No hook has reported from this session, so nothing is enforced and no command is observed. ' +
  'The user can find the cause with "steersman doctor".';

/**
 * Serves Steersman's tools on stdio until the client leaves. It runs outside the agent's sandbox, so its host has no
 * `runCommand`: gates and experiments wait for the agent's own run, which the hooks report.
 */
export function serveTools(hostName: string, overrides: SettingsInput): void {
  const cwd = (hostName !== 'gemini' && process.env.CLAUDE_PROJECT_DIR) || process.cwd();
  const { settings, problem } = loadSettings(cwd, overrides);
  if (problem) warn(problem);
  const steersman = new Steersman(settings);
  const ownSession = `mcp-${randomUUID()}`;

  async function call(name: string, given: Record<string, unknown>, meta: object, signal: AbortSignal) {
    const { [SESSION_ARGUMENT]: claimed, ...args } = given;
    const found = await findCaller(steersman.store, { name, args, claimed, meta, cwd });
    const caller = found ?? { sessionId: ownSession, cwd };
    const isNew = await steersman.courier?.attempt(async (store) => !(await store.session(caller.sessionId)));
    const session = await openCallersSession(steersman, caller, { name: hostName, warn });
    try {
      // The session may have begun under another name for this tool than the one that is listed now.
      const isLoop = name === toolName(falsificationTool, settings);
      const answer = await session.callTool(
        isLoop ? session.info.settings.falsificationToolName : name,
        args,
        signal,
      );
      const notes = [isNew && UNHOOKED, session.recorder.trouble];
      const content = [answer.text, ...notes].flatMap((text) =>
        text ? [{ type: 'text' as const, text }] : [],
      );
      return { content, isError: answer.isError };
    } finally {
      await session.close();
      await session.parent?.close();
    }
  }

  serveStdio(() => {
    const server = new Server(
      { name: SERVER_NAME, version: manifest.version },
      { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
    );
    // A host lists tools before it has a session, and may never list them again, so all are shown from the start.
    server.setRequestHandler('tools/list', () => ({
      tools: tools.map((tool) => {
        const { parameters, ...named } = describeTool(tool, settings);
        return { ...named, inputSchema: { ...parameters, type: 'object' as const } };
      }),
    }));
    server.setRequestHandler('tools/call', ({ params }, { mcpReq }) =>
      call(params.name, params.arguments ?? {}, mcpReq._meta ?? {}, mcpReq.signal),
    );
    return server;
  });
  process.once('beforeExit', () => void steersman.close());
}
