import type { Host } from '../../actors/session/host.ts';
import { warn } from '../terminal.ts';
import { approverFor } from './approval.ts';
import type { Agent, Context } from './contract.ts';
import { runInAgentsShell } from './shell.ts';
import { runSubagent } from './subagents.ts';

/** What dsh can do for one agent's session. */
export function hostFor(ctx: Context, agent: Agent, workspace: string): Host {
  return {
    name: 'dsh',
    runCommand: (request) => runInAgentsShell(ctx, agent, { ...request, workspace }),
    async askHuman({ question, options, signal }) {
      const questions = [{ id: 'steersman', question, options: options.map((label) => ({ label })) }];
      // The service rejects when there is nobody to ask: in a headless run, and for a subagent.
      const reply = await ctx
        .get('userQuestions')
        ?.ask({ agent, signal, questions })
        .catch(() => undefined);
      return reply?.answers[0]?.selected[0];
    },
    approve: approverFor(ctx, agent),
    runSubagent: (request) => runSubagent(ctx, agent, request),
    listTools: () => ctx.tools.schemas(agent).map(({ name }) => name),
    // The host's own logger prints nothing in a headless run.
    warn,
  };
}
