import fc from 'fast-check';
import { expect, it } from 'vitest';
import { createActor } from 'xstate';
import { describeCall } from '../../../machines/calls/call.ts';
import { describeResult } from '../../../machines/calls/outcome.ts';
import { guard, guardMachine } from '../../../machines/guard/machine.ts';
import { factsWithoutDisk } from '../../../machines/guard/without-disk.ts';
import { parseSettings } from '../../../machines/settings/settings.ts';

const settings = parseSettings({ feedforward: [{ id: 'use-rg', pattern: '^grep', action: 'advise' }] });

function callOf(command, approval?) {
  const request = { id: command, tool: 'bash', args: { command } };
  return { ...describeCall(request), ...factsWithoutDisk(request, settings.feedforward), approval };
}

const calls = fc
  .tuple(
    fc.constantFrom('ls', 'grep a b', 'git fetch', 'dropdb shop', 'steersman disarm last'),
    fc.constantFrom(undefined, 'approved', 'rejected', 'unavailable'),
  )
  .map(([command, approval]) => callOf(command, approval));
const outcomes = fc
  .constantFrom({ output: '', exitCode: 0 }, { output: 'Could not resolve host', exitCode: 128 })
  .map((result) => describeResult(result, 2000));
const events = fc.oneof(
  calls.map((call) => ({ type: 'call.judged', call, verdict: { decision: 'allow' } })),
  fc.record({ type: fc.constant('call.finished'), call: calls, outcome: outcomes }),
  fc.constantFrom(
    { type: 'approval.requested', callId: 'dropdb shop', reason: '' },
    { type: 'user.prompted' },
    { type: 'notices.delivered' },
    { type: 'session.resumed' },
  ),
);

it('after any history, reads run, an approval covers only its own call, and the context stays small', () => {
  fc.assert(
    fc.property(fc.array(events, { maxLength: 60, size: 'max' }), (history) => {
      const actor = createActor(guardMachine, { input: { settings } }).start();
      for (const event of history) actor.send(event);
      const snapshot = actor.getSnapshot();
      const decide = (...args) => guard.verdict(snapshot, callOf(...args))?.decision;
      expect(decide('ls')).toBeUndefined();
      expect(decide('dropdb shop')).toBe('ask');
      expect(decide('steersman disarm last', 'approved')).toBe('deny');
      expect(snapshot.context.notices.length).toBeLessThanOrEqual(2);
      expect(snapshot.context.advised.length).toBeLessThanOrEqual(1);
    }),
    { seed: 4, numRuns: 200 },
  );
});
