import { expect, it } from 'vitest';
import { eventsOf, storeFor } from '../../actors/journal/fixture.ts';
import { PASSWORD } from '../../harness/postgres.ts';
import { describeWithPostgres, startRelay } from '../../harness/with-postgres.ts';
import { makeUser } from '../../hosts/user.ts';
import { FORCE_PUSH } from './fixture.ts';

describeWithPostgres('hook processes on PostgreSQL', (postgres) => {
  it('keep guarding while the database is silent, wait for it once, and lose nothing', async () => {
    const databaseUrl = await postgres.database();
    const relay = await startRelay(databaseUrl);
    const user = makeUser();
    user.configure({ databaseUrl: relay.url });
    async function hook(tool_use_id, tool_input) {
      const payload = {
        session_id: 'one',
        cwd: user.workspace,
        hook_event_name: 'PreToolUse',
        tool_name: 'Bash',
        tool_use_id,
        tool_input,
      };
      const { stdout, stderr } = await user.steersman(['hook', 'codex'], { input: JSON.stringify(payload) });
      return stdout + stderr;
    }
    expect(await hook('before', { command: 'ls' })).not.toContain('fault');

    relay.mode = 'silent';
    relay.connections = 0;
    const answers = [await hook('first', FORCE_PUSH), await hook('second', FORCE_PUSH)];
    expect(answers.map((answer) => [answer.includes('"deny"'), answer.includes('Events wait')])).toEqual([
      [true, true],
      [true, false],
    ]);
    expect(relay.connections).toBe(1);

    relay.mode = 'open';
    expect((await user.steersman(['verify', 'last'])).exitCode).toBe(0);
    const events = await eventsOf(storeFor({ databaseUrl }));
    expect(events.filter(({ type }) => type === 'call.judged').map(({ call }) => call.id)).toEqual([
      'before',
      'first',
      'second',
    ]);
    expect(JSON.stringify([answers, events])).not.toContain(PASSWORD);
  });
});
