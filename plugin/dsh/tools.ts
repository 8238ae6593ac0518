import { describeTool } from '../../actors/tools/describe.ts';
import { tools } from '../../actors/tools/tools.ts';
import type { SupervisedAgents } from './agents.ts';
import type { Context } from './contract.ts';

/** Gives the model Steersman's tools, each from when it is usable. */
export function registerTools(ctx: Context, agents: SupervisedAgents): void {
  const { settings } = agents.steersman;
  for (const tool of tools) {
    const description = describeTool(tool, settings);
    ctx.tools.register({
      ...description,
      output: { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text }] },
      async execute(args, { agent, signal }) {
        if (!agent) throw new Error(`${description.name} works only in an agent's session.`);
        const { text, isError } = await (await agents.of(agent).session).callTool(
          description.name,
          args,
          signal,
        );
        if (isError) throw new Error(text);
        return text;
      },
    });
  }

  // The host lists an agent's tools before any hook of the step can wait for its session, so a change lists them anew.
  ctx.on(
    'system-prompt/assemble',
    async (_, context, next) => {
      if (!context.agent) return next();
      const supervised = agents.of(context.agent);
      const session = await supervised.session;
      await session.recorder.catchUp();
      const changed = await session.safely(async () => supervised.presentation.update(session, settings));
      return (changed && ctx.get('systemPrompt')?.assemble(context)) || next();
    },
    { prepend: true },
  );
}
