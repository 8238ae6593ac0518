import { HUMAN_DECISIONS } from '../../actors/session/decisions.ts';
import { describeStatus } from '../../actors/supervisor/status.ts';
import type { SupervisedAgents } from './agents.ts';
import type { Context } from './contract.ts';

const hint = ['status', ...HUMAN_DECISIONS].join(' | ');

/** `/steersman`, which only a person can type. */
export function registerSlashCommand(ctx: Context, agents: SupervisedAgents): void {
  ctx.inject(['commands'], ({ commands }) => {
    commands.register({
      name: 'steersman',
      description: "Show the supervisor's status, or arm, resume or disarm its falsification loop",
      input: { hint },
      async handler({ agent, rawInput }) {
        const word = rawInput.trim().toLowerCase() || 'status';
        const decision = HUMAN_DECISIONS.find((known) => known === word);
        if (!decision && word !== 'status')
          return { kind: 'error', text: `Expected ${hint}, but got "${word}".` };
        const session = await agents.of(agent).session;
        try {
          await session.recorder.catchUp();
          const text = decision
            ? await session.decide(decision, 'slash command')
            : describeStatus(session.status());
          return { kind: 'success', text };
        } catch (error) {
          return { kind: 'error', text: (error as Error).message };
        }
      },
    });
  });
}
