import { Steersman } from '../../actors/session/steersman.ts';
import { InvalidInput } from '../../machines/settings/parse.ts';
import { parseSettings, type SettingsInput } from '../../machines/settings/settings.ts';
import { SupervisedAgents } from './agents.ts';
import { superviseCalls } from './calls.ts';
import { checkHost } from './compatibility.ts';
import type { Context } from './contract.ts';
import { registerInvariants } from './invariants.ts';
import { registerSlashCommand } from './slash-command.ts';
import { registerTools } from './tools.ts';
import { superviseTurns } from './turns.ts';

export const name = 'steersman';

export const inject = ['tools'];

/** The settings as a Standard Schema, which cordis checks before it loads the plugin. */
export const Config = {
  '~standard': {
    version: 1 as const,
    vendor: 'steersman',
    validate(value: unknown) {
      try {
        parseSettings(value);
        return { value: (value ?? {}) as SettingsInput };
      } catch (error) {
        if (error instanceof InvalidInput) return { issues: error.problems };
        throw error;
      }
    },
  },
};

/** Supervises every agent of a DeepSeek Harness, subagents included. */
export function apply(ctx: Context, settings?: SettingsInput): void {
  checkHost(ctx);
  const agents = new SupervisedAgents(ctx, new Steersman(settings));
  ctx.effect(() => () => agents.close());
  superviseCalls(ctx, agents);
  superviseTurns(ctx, agents);
  registerTools(ctx, agents);
  registerSlashCommand(ctx, agents);
  registerInvariants(ctx, agents);
}
