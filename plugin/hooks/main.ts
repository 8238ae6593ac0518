import { readFileSync, writeFileSync } from 'node:fs';
import type { SettingsInput } from '../../machines/settings/settings.ts';
import { digest } from '../../machines/text/digest.ts';
import { warn } from '../terminal.ts';
import { fields, text } from './adapter.ts';
import type { HookHost } from './adapters.ts';
import { answerHook } from './hook.ts';
import { hasUserHook } from './user-hook.ts';

export { isHookHost } from './adapters.ts';

export { UNLESS_USER_FLAG } from './user-hook.ts';

/**
 * Answers the payload on stdin. It never rejects and sets no exit code, since a host may take either for a refusal.
 * It gives a name for the sort of work that it did, if it did any.
 */
export async function runHook(
  host: HookHost,
  { unlessUserHook, overrides }: { unlessUserHook?: boolean; overrides?: SettingsInput },
): Promise<string | undefined> {
  try {
    const payload = fields(JSON.parse(readFileSync(0, 'utf8').replace(/^\uFEFF/, '')));
    if (unlessUserHook && hasUserHook()) return undefined;
    const answer = JSON.stringify(await answerHook(host, payload, overrides));
    if (answer !== '{}') writeFileSync(1, `${answer}\n`);
    const program = text(fields(payload.tool_input).command)?.split(' ', 1);
    return digest(
      `${host} ${text(payload.hook_event_name)} ${text(payload.tool_name)} ${program} ${answer === '{}'}`,
    );
  } catch (error) {
    // A parser's message quotes the input, and Gemini CLI obeys what it finds on stderr.
    const cause = error instanceof SyntaxError ? 'Expected a JSON object on stdin.' : String(error);
    warn(`The hook did nothing. ${cause}`);
    return undefined;
  }
}
