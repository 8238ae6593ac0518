import { describe, expect, it } from 'vitest';
import { Steersman } from '../../../actors/session/steersman.ts';
import { valve } from '../../../machines/valve/machine.ts';
import { editCall, finished, judged, readCall, shellCall } from '../events.ts';

async function regulated(settings = {}) {
  const clock = { now: 0 };
  const steersman = new Steersman(settings, { store: null, now: () => clock.now });
  const session = await steersman.open({ id: 'one', workspace: '/project', host: { name: 'test' } });
  await session.takeNotices();
  let calls = 0;
  /** Plays results, `x` for a failure, and gives the gear's initial after each and the kinds of notice. */
  async function play(results: string) {
    let gears = '';
    const notices = [];
    for (const result of results) {
      await session.record(finished(`./run ${++calls}`, result === 'x' ? calls : 0));
      gears += session.status().readings.gear[0];
      notices.push(...session.supervisor.notices().map(({ kind }) => kind));
      await session.takeNotices();
    }
    return { gears, notices };
  }
  return { session, clock, play };
}

describe('the gear controller', () => {
  it('goes deep at the fifth failure in a row, and conservative at the sixth', async () => {
    expect((await (await regulated()).play('xxxxxxx')).gears).toBe('ffffdcc');
  });

  it('loosens by one gear for each five calm results', async () => {
    const { play } = await regulated();
    await play('xxxxxx');
    expect((await play('.'.repeat(18))).gears).toBe(`${'c'.repeat(11)}${'d'.repeat(5)}ff`);
  });

  it('announces divergence once an episode', async () => {
    const { play } = await regulated({ control: { escalateAt: 1 } });
    expect((await play('xxxxx..xxx')).notices).toEqual(['divergence', 'divergence']);
  });

  it('announces oscillation once an episode', async () => {
    const { play } = await regulated();
    expect((await play('x.x.x')).notices).toEqual([]);
    expect((await play('.x.x.x.')).notices).toEqual(['oscillation']);
  });

  it.each([
    ['grep -r nothing .', 1, 0],
    ['diff a b', 1, 0],
    ['test -f a', 1, 0],
    ['grep -r x missing', 2, 1],
    ['npm test', 1, 1],
  ])('counts `%s` with exit %d as %d failures', async (command, exitCode, failures) => {
    const { session } = await regulated();
    await session.record(finished(command, exitCode));
    expect(session.status().readings.meanFailure).toBe(failures);
  });

  it('holds a manual gear for 60 s, and adapts underneath', async () => {
    const { session, clock, play } = await regulated();
    await session.callTool('cybernetics_snap', { mode: 'fast' });
    clock.now = 59_999;
    expect((await play('xxxxxx')).gears).toBe('ffffff');
    clock.now = 60_000;
    expect(await session.beforeStep()).toContain('now conservative');
  });

  it('cannot call a tool missing when the host lists none', async () => {
    const { session, play } = await regulated();
    await play('.');
    const { text } = await session.callTool('cybernetics_check', { requiredTools: ['bash', 'read'] });
    expect(JSON.parse(text)).toEqual({ controllable: 'unknown', missing: [], notSeenYet: ['read'] });
  });
});

describe('the valve', () => {
  it.each([
    [5, [5, 4, 3]],
    [25, [25, 20, 15]],
    [1, [1, 1, 1]],
  ])('scales a limit of %d by gear', async (maxToolCallsPerTurn, expected) => {
    const { session } = await regulated({ stability: { maxToolCallsPerTurn } });
    const limits = [];
    for (const gear of ['fast', 'deep', 'conservative']) {
      await session.record({ type: 'gear.chosen', gear });
      limits.push(session.view(valve).context.limit);
    }
    expect(limits).toEqual(expected);
  });

  it('warns once a step, and counts neither reads nor refused calls', async () => {
    const { session } = await regulated();
    async function warningsAfter(event, count) {
      let warnings = 0;
      for (let index = 0; index < count; index++) {
        await session.record(event);
        if (await session.takeNotices()) warnings++;
      }
      return warnings;
    }
    for (const exempt of [judged(readCall()), judged(shellCall('ls'))])
      expect(await warningsAfter(exempt, 9)).toBe(0);
    await session.record(judged(editCall(), 'deny'));
    expect(await warningsAfter(judged(editCall()), 5)).toBe(0);
    expect(await warningsAfter(judged(editCall()), 5)).toBe(1);
    await session.beforeStep();
    expect(await warningsAfter(judged(editCall()), 5)).toBe(0);
  });
});
