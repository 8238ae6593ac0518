import { randomUUID } from 'node:crypto';
import { stopRefusal } from '../../machines/notices.ts';
import { excerpt } from '../../machines/text/clip.ts';
import { warn } from '../terminal.ts';
import type { SupervisedAgents } from './agents.ts';
import type { Context, Message } from './contract.ts';
import { textOf } from './results.ts';

/** Reports each turn's prompts, steps and end, delivers notices, and refuses a stop when the machines do. */
export function superviseTurns(ctx: Context, agents: SupervisedAgents): void {
  ctx.on('agent/pre-step', async ({ agent, messages, signal }, next) => {
    const supervised = agents.of(agent);
    const session = await supervised.session;
    const prompts = messages.filter(({ source }) => source.kind === 'user');
    for (const { content } of prompts) await session.userPrompted(textOf(content));

    const { ending } = supervised;
    supervised.ending = undefined;
    if (ending !== undefined && prompts.length === 0) {
      warn(ending);
      return { kind: 'reject' };
    }

    const decision = await next();
    if (decision.kind === 'reject') return decision;
    const text = await session.beforeStep({ cursor: agent.session.seq, signal });
    return text === undefined ? decision : { ...decision, messages: [...decision.messages, notice(text)] };
  });

  ctx.on('agent/turn-stopping', async ({ agent, signal }) => {
    const verdict = await (await agents.of(agent).session).beforeStop(signal);
    if (verdict.decision === 'deny') agent.steer(notice(stopRefusal(verdict.reason)));
  });

  ctx.on('session/event', ({ id }, { type, seq }) => {
    if (type === 'turn/end') agents.find(id)?.later((session) => session.turnEnded({ cursor: seq + 1 }));
  });

  // The host has stored a result only once the journal has it too.
  ctx.on('session/flush', ({ id }) => agents.find(id)?.session);
}

/** A message for the model. It is an ordinary entry of the host's log, which so stays readable without the plugin. */
export function notice(text: string): Message {
  return {
    id: randomUUID(),
    role: 'user',
    content: [{ type: 'text', text }],
    source: { kind: 'plugin', plugin: 'steersman', form: 'notice', summary: excerpt(text, 100) },
  };
}
