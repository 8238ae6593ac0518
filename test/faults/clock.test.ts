import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { replay } from '../../actors/journal/replay.ts';
import { historyOf } from '../../actors/workspace/checkpoints.ts';
import { adding, openAgent } from '../actors/fixture.ts';
import { journalOf } from '../harness/place.ts';

const YEAR_MS = 365 * 24 * 3_600_000;

describe.each([
  ['back', -YEAR_MS],
  ['forward', YEAR_MS],
])('a clock that jumps %s', (_, ms) => {
  function jump() {
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + ms, shouldAdvanceTime: true });
    onTestFinished(() => void vi.useRealTimers());
  }

  it('in mid-repair changes no verdict, and the journal replays to the same state', async () => {
    const agent = await openAgent();
    await agent.claim('add subtracts');
    await agent.write(...adding('a * b'));
    jump();
    await agent.write(...adding('a + b'));
    await agent.verify();

    expect((await agent.session.beforeStop()).decision).toBe('allow');
    expect(agent.warnings).toEqual([]);
    const journal = await journalOf(agent.place);
    expect(journal.of('gate.finished')).toMatchObject([{ outcome: { exitCode: 0 } }]);
    const { store, charts } = agent.steersman;
    expect((await replay(store, journal, { charts })).supervisor.persist()).toEqual(
      agent.session.supervisor.persist(),
    );
  });

  it("during a call does not make the user's edit the agent's", async () => {
    const agent = await openAgent({ settings: {} });
    await agent.act('bash', { command: 'npm test' }, () => {
      jump();
      agent.place.put('notes.txt', 'saved by the user');
      return { output: '', exitCode: 0 };
    });
    expect(await historyOf(agent.session).steps()).toMatchObject([
      { changes: [], doubtful: [{ path: 'notes.txt' }] },
    ]);
  });
});
