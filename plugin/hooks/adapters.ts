import { claudeCode } from './hosts/claude-code.ts';
import { codex } from './hosts/codex.ts';
import { gemini } from './hosts/gemini.ts';

/** The hosts that Steersman attaches to by hooks. */
export const adapters = { codex, gemini, 'claude-code': claudeCode };

export type HookHost = keyof typeof adapters;

export const isHookHost = (name: string): name is HookHost => Object.hasOwn(adapters, name);

export const hookHosts = Object.keys(adapters) as HookHost[];
