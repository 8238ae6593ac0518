import fc from 'fast-check';
import { describeCall } from '../../machines/calls/call.ts';
import { describeResult } from '../../machines/calls/outcome.ts';
import { parseSettings } from '../../machines/settings/settings.ts';

export const GATES = [
  { id: 'test', command: 'npm test' },
  { id: 'lint', command: 'npm run lint', milestone: true },
];

export const sessionInfo = (settings = {}) => ({
  id: 'one',
  host: 'test',
  workspace: '/project',
  settings: parseSettings(settings),
});

export const shellCall = (command: string) =>
  describeCall({ id: 'c', tool: 'bash', args: { command } }, '/project');
export const editCall = (file_path = 'a.js') => describeCall({ id: 'c', tool: 'edit', args: { file_path } });
export const readCall = (file_path = 'a.js') => describeCall({ id: 'c', tool: 'read', args: { file_path } });
export const outcome = (exitCode: number | null, output = '') => describeResult({ exitCode, output }, 2000);

export const judged = (call, decision = 'allow') => ({
  type: 'call.judged',
  call,
  verdict: { decision, reason: 'A reason.', machine: 'falsification', state: 'any' },
});

export const finished = (command: string, exitCode: number) => {
  const call = shellCall(command);
  return {
    type: 'call.finished',
    call,
    outcome: describeResult({ exitCode, output: '' }, 2000, call.shell.exitIsAnswer),
  };
};

const rival = (text: string, experimentCommand: string) => ({ text, experimentCommand });
const experimented = (experimentCommand: string, exitCode: number, changed = []) => ({
  type: 'experiment.finished',
  experimentCommand,
  outcome: outcome(exitCode),
  found: [],
  changed,
});
const gated = (gateId: string, exitCode: number, output = '') => ({
  type: 'gate.finished',
  gateId,
  ranBy: 'steersman',
  outcome: outcome(exitCode, output),
});
const claimed = (rootCause: string, predictedGateId = 'test') => ({
  type: 'claim.proposed',
  rootCause,
  predictedGateId,
  predictedOutcome: true,
});

/** One of each thing that can happen to the falsification loop. */
export const LOOP_EVENTS = [
  { type: 'plan.approved', plan: 'A plan' },
  { type: 'loop.armed', by: 'human', gates: GATES },
  { type: 'loop.armed', by: 'stall', gates: GATES },
  { type: 'loop.resumed', via: 'test' },
  { type: 'loop.disarmed', by: 'human', reason: 'Enough.' },
  claimed('the cache is stale'),
  claimed('rounding loses a cent'),
  claimed('anything', 'none'),
  { type: 'verification.requested' },
  gated('test', 0),
  gated('test', 1, 'one failure'),
  gated('test', 1, 'another failure'),
  gated('test', 127),
  gated('lint', 1),
  {
    type: 'hypotheses.proposed',
    hypotheses: [rival('rounding loses a cent', 'node a.js'), rival('the locale differs', 'node b.js')],
  },
  { type: 'hypotheses.proposed', hypotheses: [rival('the same', 'true'), rival('the same', 'true')] },
  { type: 'experiment.requested', experimentCommand: 'node a.js' },
  { type: 'experiment.requested', experimentCommand: 'node b.js' },
  experimented('node a.js', 0),
  experimented('node b.js', 1),
  experimented('node b.js', 0, ['a.js']),
  { type: 'human.unavailable', reason: 'Nobody.' },
  { type: 'effect.interrupted', id: 'loop-1', reason: 'A crash.' },
  { type: 'call.finished', call: editCall(), outcome: outcome(null) },
  judged(editCall(), 'deny'),
  { type: 'step.started' },
  { type: 'stop.requested' },
];

/** Any event of a session, in or out of turn. */
export const anyEvent = fc.constantFrom(
  ...LOOP_EVENTS,
  judged(editCall()),
  judged(shellCall('ls')),
  finished('npm test', 1),
  finished('npm test', 0),
  finished('make', 2),
  finished('grep a b', 1),
  { type: 'call.finished', call: readCall(), outcome: outcome(null, 'ünïcödé \ud83d \u0000 API_KEY=abc') },
  { type: 'files.captured', tree: 'a' },
  { type: 'files.changed', paths: ['test/a.test.js'], by: 'agent', tree: 'b' },
  { type: 'gear.chosen', gear: 'conservative' },
  { type: 'notices.delivered', notices: [] },
  { type: 'user.prompted', text: 'Go on.' },
  { type: 'turn.ended' },
  { type: 'session.resumed' },
);

export const anySettings = fc.record({
  mode: fc.constantFrom('observe', 'adaptive', 'strict'),
  gateRegistry: fc.constant(GATES),
  backstopRounds: fc.integer({ min: 1, max: 12 }),
  noveltyRejectLimit: fc.integer({ min: 1, max: 6 }),
  maxEditStepsPerClaim: fc.integer({ min: 1, max: 3 }),
});
