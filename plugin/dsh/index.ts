import { Steersman } from '../../actors/session/steersman.ts';
import { InvalidSettingsFile } from '../../actors/settings/layer.ts';
import { InvalidInput } from '../../machines/settings/parse.ts';
import type { SettingsInput } from '../../machines/settings/settings.ts';
import { SupervisedAgents } from './agents.ts';
import { superviseCalls } from './calls.ts';
import { checkHost } from './compatibility.ts';
import type { Context } from './contract.ts';
import { registerInvariants } from './invariants.ts';
import { settingsAtLoad } from './settings.ts';
import { registerSkill } from './skill.ts';
import { registerSlashCommand } from './slash-command.ts';
import { registerTools } from './tools.ts';
import { superviseTurns } from './turns.ts';
import { registerWebTab } from './web-tab.ts';

export const name = 'steersman';

export const inject = ['tools'];

/** The settings as a Standard Schema, which cordis checks before it loads the plugin. */
export const Config = {
  '~standard': {
    version: 1 as const,
    vendor: 'steersman',
    validate(value: unknown) {
      try {
        settingsAtLoad((value ?? {}) as SettingsInput);
        return { value: (value ?? {}) as SettingsInput };
      } catch (error) {
        if (error instanceof InvalidInput) return { issues: error.problems };
        if (error instanceof InvalidSettingsFile) return { issues: [{ message: error.message }] };
        throw error;
      }
    },
  },
};

/** Supervises every agent of a DeepSeek Harness, subagents included. */
export function apply(ctx: Context, settings?: SettingsInput): void {
  checkHost(ctx);
  const steersman = new Steersman(settingsAtLoad(settings));
  const agents = new SupervisedAgents(ctx, steersman, settings);
  ctx.effect(() => () => agents.close());
  superviseCalls(ctx, agents);
  superviseTurns(ctx, agents);
  registerTools(ctx, agents);
  registerSlashCommand(ctx, agents);
  registerSkill(ctx, agents.steersman.settings);
  registerInvariants(ctx, agents);
  registerWebTab(ctx, steersman);
}
