import type { HookHost } from '../hooks/adapters.ts';
import { claudeCodeSetup } from './hosts/claude-code.ts';
import { codexSetup } from './hosts/codex.ts';
import { geminiSetup } from './hosts/gemini.ts';
import type { HostSetup } from './setup.ts';

export const setups: Record<HookHost, HostSetup> = {
  codex: codexSetup,
  gemini: geminiSetup,
  'claude-code': claudeCodeSetup,
};
