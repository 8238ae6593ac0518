import { statSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { runHarness } from '../harness/harness.ts';
import { bash } from '../harness/model.ts';
import { journalOf } from '../harness/place.ts';
import { makeUser } from '../hosts/user.ts';
import { filesUnder, forcePush, GUARDED, hookOf, shellCall } from './fixture.ts';

const huge = () => 'one line, with a key\n'.repeat(5_000_000);

describe('100 MB', () => {
  it.each([
    ['a prompt', 'UserPromptSubmit', () => ({ prompt: huge() }), /Supervising/],
    [
      'a result',
      'PostToolUse',
      () => ({ ...shellCall('cat log'), tool_response: { stdout: huge() } }),
      /Supervising/,
    ],
    [
      'an argument',
      'PreToolUse',
      () => ({ tool_name: 'Write', tool_input: { file_path: 'a', content: huge() } }),
      /^$/,
    ],
    [
      'a command',
      'PreToolUse',
      () => shellCall(`cat > a <<EOF\n${huge()}EOF`),
      /is longer than 1000000 characters/,
    ],
  ])(
    'in %s to a hook is answered in a small heap, and only its ends are kept',
    async (_, event, payload, answer) => {
      const user = makeUser();
      const hook = hookOf(user, ['env', 'NODE_OPTIONS=--max-old-space-size=700']);
      expect(await hook(event, payload())).toMatchObject({
        exitCode: 0,
        stderr: '',
        stdout: expect.stringMatching(answer),
        warning: undefined,
      });
      expect(JSON.stringify((await journalOf(user)).events)).toContain('characters cut');
      expect(Math.max(...filesUnder(user.stateDir).map((file) => statSync(file).size))).toBeLessThan(
        5_000_000,
      );
    },
  );

  it('from a command in the harness leaves the host and the guard working', async () => {
    const user = makeUser();
    const run = await runHarness(user, { script: [bash('yes output | head -c 100000000'), forcePush] });

    expect(run).toMatchObject({ exitCode: 0, stderr: '' });
    expect(run.results[1]).toMatch(GUARDED);
    expect((await journalOf(user)).of('call.finished')[0].outcome.output.length).toBeLessThanOrEqual(2000);
  });
});
