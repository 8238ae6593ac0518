import { randomUUID } from 'node:crypto';
import { type AgentMiddleware, createMiddleware, HumanMessage, ToolMessage, tool } from 'langchain';
import * as z from 'zod';
import type { Host } from '../../actors/session/host.ts';
import type { Session } from '../../actors/session/session.ts';
import { Steersman } from '../../actors/session/steersman.ts';
import { describeTool, usableTools } from '../../actors/tools/describe.ts';
import { toolName, tools } from '../../actors/tools/tools.ts';
import { stopRefusal } from '../../machines/notices.ts';
import { warn } from '../terminal.ts';
import { superviseCall, type Translation } from './calls.ts';

export interface MiddlewareOptions extends Translation {
  /** Holds the settings and the store. By default one with the default settings. */
  steersman?: Steersman;
  /** The folder that the agent's tools work in. By default the current one. */
  workspace?: string;
  /** What your program can do for a session, such as run gates or ask the user. */
  host?: Partial<Host>;
}

/**
 * Supervises a LangChain.js agent. A thread is one session, and so is a run that has no `thread_id`.
 *
 * @example
 * const steersman = new Steersman({ gateRegistry: [{ id: 'test', command: 'npm test', milestone: true }] });
 * const agent = createAgent({ model, tools, middleware: [steersmanMiddleware({ steersman })] });
 */
export function steersmanMiddleware({
  steersman = new Steersman(),
  workspace = process.cwd(),
  host,
  ...translation
}: MiddlewareOptions = {}): AgentMiddleware {
  const sessionOf = ({ _steersmanSession: id = '' }: { _steersmanSession?: string }) =>
    steersman.open({ id, workspace, host: { name: 'langchain', warn, ...host } });
  /** Why a session's turn must end before the next step, after a refusal that said so. */
  const endings = new WeakMap<Session, string>();
  const ownNames = tools.map((own) => toolName(own, steersman.settings));

  return createMiddleware({
    name: 'Steersman',
    stateSchema: z.object({ _steersmanSession: z.string().optional() }),
    // `wrapToolCall` answers these, since only it knows the session.
    tools: tools.map((own) => {
      const { parameters, ...named } = describeTool(own, steersman.settings);
      return tool(() => '', { ...named, schema: parameters });
    }),

    async beforeAgent({ messages }, { configurable }) {
      const state = { _steersmanSession: String(configurable?.thread_id ?? randomUUID()) };
      await (await sessionOf(state)).userPrompted(messages.findLast(HumanMessage.isInstance)?.text ?? '');
      return state;
    },

    beforeModel: {
      canJumpTo: ['end'],
      async hook(state, { signal }) {
        const session = await sessionOf(state);
        const ending = endings.get(session);
        if (ending !== undefined) {
          session.host.warn?.(ending);
          await endTurn(session);
          return { jumpTo: 'end' };
        }
        const notice = await session.beforeStep({ signal });
        return notice === undefined ? undefined : { messages: [new HumanMessage(notice)] };
      },
    },

    async wrapModelCall(request, handler) {
      const usable = usableTools(await sessionOf(request.state)).map((own) =>
        toolName(own, steersman.settings),
      );
      const isShown = ({ name }: { name?: unknown }) =>
        !ownNames.includes(String(name)) || usable.includes(String(name));
      return handler({ ...request, tools: request.tools.filter(isShown) });
    },

    async wrapToolCall(request, handler) {
      const session = await sessionOf(request.state);
      const { toolCall, runtime } = request;
      async function run() {
        if (!ownNames.includes(toolCall.name)) return handler(request);
        const { text, isError } = await session.callTool(toolCall.name, toolCall.args, runtime.signal);
        return new ToolMessage({
          content: text,
          name: toolCall.name,
          tool_call_id: toolCall.id ?? '',
          status: isError ? 'error' : 'success',
        });
      }
      const { answer, ending } = await superviseCall(session, toolCall, run, translation);
      if (ending) endings.set(session, ending);
      return answer;
    },

    afterAgent: {
      canJumpTo: ['model'],
      async hook(state, { signal }) {
        const session = await sessionOf(state);
        const { decision, reason } = await session.beforeStop(signal);
        if (decision === 'deny')
          return { messages: [new HumanMessage(stopRefusal(reason))], jumpTo: 'model' };
        await endTurn(session);
        return undefined;
      },
    },
  });
}

async function endTurn(session: Session): Promise<void> {
  await session.turnEnded();
  await session.close();
}
