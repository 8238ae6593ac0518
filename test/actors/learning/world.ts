import { Steersman } from '../../../actors/session/steersman.ts';
import { describeCall } from '../../../machines/calls/call.ts';
import { describeResult } from '../../../machines/calls/outcome.ts';
import { falsification } from '../../../machines/falsification/concern.ts';
import { parseSettings } from '../../../machines/settings/settings.ts';

const ALLOWED = {
  decision: 'allow',
  reason: 'No machine objects.',
  machine: 'supervisor',
  state: 'inTurn',
} as const;

/**
 * Simulated sessions. The machines, the journal and the proposals are the real ones; the agent's moves and the
 * results of its commands are made up, so no command runs and no workspace is needed.
 */
export function simulatedWorld(
  stateDir: string,
  { settings = {}, project = '/simulated/shop', store = undefined } = {},
) {
  const clock = { now: Date.UTC(2026, 0, 5) };
  const steersman = new Steersman({ ...settings, stateDir }, { now: () => clock.now++, store });
  let opened = 0;

  /** Plays one session of one turn, and gives what `script` gives. */
  async function play(
    script,
    { workspace = project, id = `session-${++opened}`, settings: own = undefined, ...options } = {},
  ) {
    const session = await steersman.open({
      id,
      workspace,
      host: { name: 'simulation' },
      ...options,
      settings: own && parseSettings(own),
    });
    const result = await script(movesIn(session));
    await session.turnEnded();
    await session.close();
    return result;
  }
  async function repeat(times: number, script, options?) {
    for (let index = 0; index < times; index++) await play((agent) => script(agent, index), options);
  }
  return { steersman, store: steersman.store, project, clock, play, repeat };
}

function movesIn(session) {
  let calls = 0;
  const result = (passes: boolean, durationMs?: number, output = passes ? 'ok' : 'Error: wrong') =>
    describeResult({ output, exitCode: passes ? 0 : 1, durationMs }, 2000);
  const call = (tool: string, args: object, outcome) =>
    session.transact((record) => {
      const made = describeCall({ id: `call-${++calls}`, tool, args });
      record({ type: 'step.started' });
      record({ type: 'call.judged', call: made, verdict: ALLOWED });
      record({ type: 'call.finished', call: made, outcome });
    });
  const agent = {
    session,
    loop: () => session.view(falsification).context,
    read: (file_path: string, output: string) =>
      call('read', { file_path }, { ...result(true, 5, output), exitCode: null }),
    edit: () =>
      call('write', { file_path: 'cart.js', content: `${calls}` }, result(true, 5, `Wrote ${calls}.`)),
    run: (command: string, passes = true) => call('bash', { command }, result(passes, 900)),
    gate: (gateId: string, passes: boolean, durationMs = 100) =>
      session.record({
        type: 'gate.finished',
        gateId,
        ranBy: 'steersman',
        outcome: result(passes, durationMs),
      }),
    claim: (rootCause: string, predictedGateId = 'test', predictedOutcome = true) =>
      session.record({ type: 'claim.proposed', rootCause, predictedGateId, predictedOutcome }),
    stop: () => session.record({ type: 'stop.requested' }),
    /** A claim, its edit, and the gate's answer. */
    async attempt(rootCause: string, passes: boolean) {
      await agent.claim(rootCause);
      await agent.edit();
      await agent.gate('test', passes);
    },
    /** A round with as many rivals as are asked for, of which the first survives. */
    async inquire(rivals = 3) {
      const experimentCommand = 'node probe.js';
      const hypotheses = ['the ledger', 'a coupon', 'shipping']
        .slice(0, rivals)
        .map((text, exitCode) => ({ text, experimentCommand, expect: { exitCode } }));
      await session.transact((record) => {
        record({ type: 'hypotheses.proposed', hypotheses });
        record({ type: 'experiment.requested', experimentCommand });
        record({
          type: 'experiment.finished',
          experimentCommand,
          outcome: result(true),
          found: [],
          changed: [],
        });
      });
    },
    /** A falsified claim, an inquiry, and a repair that works or not. */
    async struggle(rootCause: string, recovers: (variant?: string) => boolean) {
      await agent.attempt(rootCause, false);
      const { variant } = agent.loop();
      await agent.inquire();
      await agent.attempt('the ledger', recovers(variant));
      return variant;
    },
  };
  return agent;
}
