// One machine alone, with no supervisor, journal or Node API. `node examples/library/one-machine.js` prints its steps,
// and `one-machine.html` runs the same file in a browser.
import { describeCall, describeResult, falsification, parseSettings } from 'dsh-steersman/machines';
import { createActor } from 'xstate';

const gates = [{ id: 'test', command: 'npm test' }];
const input = { id: 'alone', host: 'example', workspace: '/project', settings: parseSettings({ gateRegistry: gates }) };
const loop = createActor(falsification.machine, { input }).start();
const edit = describeCall({ id: '1', tool: 'write', args: { file_path: 'cart.js' } });

export const lines = [];

function tell(event) {
  loop.send({ ...event, at: Date.now() });
  const snapshot = loop.getSnapshot();
  lines.push(`${event.type}: ${JSON.stringify(snapshot.value)}, an edit gets ${falsification.verdict(snapshot, edit).decision}`);
}

tell({ type: 'loop.armed', by: 'human', gates: loop.getSnapshot().context.registry });
tell({ type: 'claim.proposed', rootCause: 'Prices are rounded too early', predictedGateId: 'test', predictedOutcome: true });
tell({ type: 'verification.requested' });
tell({ type: 'gate.finished', gateId: 'test', ranBy: 'agent', outcome: describeResult({ output: '1 failing', exitCode: 1 }, 2000) });

console.log(lines.join('\n'));
