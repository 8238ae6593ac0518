import { writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { createMachine } from 'xstate';
import { concerns } from '../../machines/concerns.ts';
import { openAgent } from '../actors/fixture.ts';
import { journalOf, makePlace } from '../harness/place.ts';
import { FORCE_PUSH, GUARDED } from './fixture.ts';

function boom(): never {
  throw new Error('Boom');
}

const SOUND = {
  id: 'thrower',
  version: 1,
  machine: createMachine({ on: { 'call.judged': {} } }),
  report: () => '',
};
const withThrower = (flaw: object) => ({ concerns: [{ ...SOUND, ...flaw }, ...concerns] });
const push = { id: 'push', tool: 'bash', args: { command: FORCE_PUSH } };

describe('a machine that throws', () => {
  it.each([
    ['its start', { machine: createMachine({ context: boom }) }],
    ['an action', { machine: createMachine({ on: { 'call.judged': { actions: boom } } }) }],
    ['a guard', { machine: createMachine({ on: { 'step.started': { guard: boom, actions: () => {} } } }) }],
    ...['verdict', 'objection', 'requests', 'followUp', 'report'].map((question) => [
      question,
      { [question]: boom },
    ]),
  ])('in %s is named once, and the guard and the journal go on', async (_, flaw) => {
    const { session, place, bash, warnings } = await openAgent({ settings: {}, options: withThrower(flaw) });
    for (const round of [1, 2]) {
      await session.beforeStep();
      expect((await bash(`echo ${round}`)).decision).toBe('allow');
      expect((await session.beforeCall(push)).reason).toMatch(GUARDED);
      expect(session.status().machines).toHaveLength(concerns.length + 1);
      expect((await session.beforeStop()).decision).toBe('allow');
    }
    expect(warnings).toEqual([expect.stringMatching(/The thrower machine threw: .*Boom/s)]);
    expect((await journalOf(place)).of('call.judged')).toHaveLength(4);
  });

  it('in `ignores` stops no machine', async () => {
    const { session, bash } = await openAgent({ settings: {}, options: withThrower({ ignores: boom }) });
    await bash('ls');
    expect((await session.beforeCall(push)).reason).toMatch(GUARDED);
  });

  it('in `verdict` makes strict mode refuse that very change', async () => {
    const verdict = (_, call) => (call.changes ? boom() : undefined);
    const agent = await openAgent({ options: withThrower({ verdict }) });
    await agent.claim('add subtracts');
    expect(await agent.write('a.js', '')).toMatchObject({
      decision: 'deny',
      reason: expect.stringContaining('Boom'),
    });
  });

  it('does not hide a second fault', async () => {
    const place = makePlace();
    writeFileSync(place.stateDir, 'a file, not a folder');
    const agent = await openAgent({ place, settings: {}, options: withThrower({ verdict: boom }) });
    await agent.bash('ls');
    expect(agent.warnings).toEqual([
      expect.stringContaining('Boom'),
      expect.stringContaining('cannot be written'),
    ]);
  });
});
