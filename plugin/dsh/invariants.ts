import { brokenInvariant } from '../../actors/session/invariants.ts';
import type { SupervisedAgents } from './agents.ts';
import type { Context } from './contract.ts';

/** Checks the chain and the transitions at each stop, in a profile that has the `invariants` service. */
export function registerInvariants(ctx: Context, agents: SupervisedAgents): void {
  ctx.inject(['invariants'], ({ invariants }) => {
    invariants.register('dsh-steersman', (scope, fail) => {
      scope.on('agent/turn-stopping', async ({ agent }) => {
        const broken = await brokenInvariant(await agents.of(agent).session, agents.steersman.store);
        if (broken) fail(broken);
      });
    });
  });
}
