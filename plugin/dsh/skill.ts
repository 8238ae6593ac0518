import type { Settings } from '../../machines/settings/settings.ts';
import { readSkill } from '../skill/skill.ts';
import { warn } from '../terminal.ts';
import type { Context } from './contract.ts';

/** Puts the bundled skill in the host's catalogue, where the profile has one. */
export function registerSkill(ctx: Context, { registerBundledSkill }: Settings): void {
  if (!registerBundledSkill) return;
  ctx.inject(['skills'], ({ skills }) => {
    try {
      skills.register({ ...readSkill(), source: 'runtime' });
    } catch (error) {
      warn(`The skill could not be registered: ${(error as Error).message}`);
    }
  });
}
