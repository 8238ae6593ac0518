import type { Host } from '../../actors/session/host.ts';
import type { Agent, Context } from './contract.ts';

/** Puts a call to the user through the host's own approval prompt. */
export function approverFor(ctx: Context, agent: Agent): Host['approve'] {
  return async ({ call, reason, signal }) => {
    const approval = ctx.get('approval');
    // With full access, and for a subagent, the host answers "rejected" without asking anybody.
    if (!approval || approval.effectivePolicy(agent.session) === 'never') return 'unavailable';
    const callId = call.experiment ? undefined : call.id;
    const outcome = await approval.request({
      agent,
      toolName: call.tool,
      callId,
      reason: `Steersman: ${reason}`,
      signal,
    });
    if (outcome === 'allowed-once') return 'approved';
    return outcome === 'cancelled' ? 'unanswered' : outcome;
  };
}
