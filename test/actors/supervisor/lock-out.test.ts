import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { getShortestPaths, getStateNodes } from 'xstate/graph';
import { defineCharts, Supervisor } from '../../../actors/supervisor/supervisor.ts';
import { judgeCall, judgeStop } from '../../../actors/supervisor/verdicts.ts';
import { describeCall } from '../../../machines/calls/call.ts';
import { falsificationMachine } from '../../../machines/falsification/machine.ts';
import { stateName } from '../../../machines/state.ts';
import {
  anyEvent,
  anySettings,
  editCall,
  GATES,
  LOOP_EVENTS,
  readCall,
  sessionInfo,
  shellCall,
} from '../../machines/events.ts';

const charts = defineCharts();
const ownTool = describeCall({ id: 'c', tool: 'falsification', args: {}, kind: 'own' });

/** The agent can read something new, call Steersman's tools, learn what to do about a refusal, and end its turn. */
function expectWayOut(info, events) {
  const supervisor = new Supervisor(info, { charts });
  for (const event of [{ type: 'session.started', session: info }, ...events])
    supervisor.send({ ...event, at: 0 });
  expect(supervisor.context.broken).toEqual({});
  for (const call of [readCall('new.js'), shellCall('git log -3'), ownTool])
    expect(judgeCall(supervisor, call).decision).toBe('allow');

  const change = judgeCall(supervisor, editCall('new.js'));
  if (change.decision === 'deny')
    expect(change.reason).toMatch(/falsification \{action|Run exactly|and stop\./);

  const stops = [1, 2, 3].map(() => {
    supervisor.send({ type: 'stop.requested', at: 0 });
    const judged = judgeStop(supervisor);
    supervisor.send({ ...judged, at: 0 });
    return judged.verdict.decision;
  });
  expect(stops).toContain('allow');
}

describe('no state locks the agent out', () => {
  it("holds in every state of the loop's chart", () => {
    const visited = new Set();
    for (const mode of ['adaptive', 'strict']) {
      const input = sessionInfo({ mode, gateRegistry: GATES, noveltyRejectLimit: 1 });
      const paths = getShortestPaths(falsificationMachine, {
        input,
        events: LOOP_EVENTS.map((event) => ({ ...event, at: 0 })),
        serializeState: ({ value, context }) =>
          JSON.stringify([
            value,
            context.armed?.by,
            context.claims.at(-1)?.status,
            context.hypotheses.slice(-2).map(({ status }) => status),
          ]),
      });
      for (const { state, steps } of paths) {
        visited.add(`falsification.${stateName(state.value)}`);
        expectWayOut(
          input,
          steps.slice(1).map(({ event }) => event),
        );
      }
    }
    const leaves = getStateNodes(falsificationMachine).filter(({ type }) => type === 'atomic');
    expect([...visited].sort()).toEqual(
      leaves.map(({ path }) => ['falsification', ...path].join('.')).sort(),
    );
  });

  it('holds for all the machines together, after any events', () => {
    const property = fc.property(
      anySettings,
      fc.array(anyEvent, { maxLength: 80, size: 'max' }),
      (settings, events) => expectWayOut(sessionInfo(settings), events),
    );
    fc.assert(property, { seed: 2027, numRuns: 200 });
  });
});
