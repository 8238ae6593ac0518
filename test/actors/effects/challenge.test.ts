import { once } from 'node:events';
import { describe, expect, it, vi } from 'vitest';
import { falsification } from '../../../machines/falsification/concern.ts';
import { journalOf, STRICT } from '../../harness/place.ts';
import { adding, openAgent } from '../fixture.ts';

const CAUSE = 'the operands must be multiplied';
const subtracts = {
  text: 'add uses a star where a plus belongs',
  experimentCommand: 'grep -F "a * b" add.js',
};
const expectsSeven = { text: 'the check expects seven', experimentCommand: 'grep "=== 7" check.js' };
const restatement = { text: CAUSE, experimentCommand: 'ls add.js' };
const answering =
  (...hypotheses) =>
  async () => ({ runId: 'run-1', stopReason: 'completed', answer: { hypotheses }, durationMs: 1 });

async function exhaust(agent) {
  for (let count = 0; count < 3; count++) await agent.hypotheses(restatement, restatement);
}

/** An agent whose frontier is exhausted after one falsified claim. */
async function stuckAgent(run, settings = {}) {
  const host = { runSubagent: run && vi.fn(run), askHuman: vi.fn(async () => undefined) };
  const agent = await openAgent({ settings: { ...STRICT, ...settings }, host });
  await agent.session.userPrompted('Make add add.');
  await agent.claim(CAUSE);
  await agent.write(...adding('a * b'));
  await agent.verify();
  await exhaust(agent);
  return { ...agent, ...host };
}

describe('the challenger', () => {
  it('gets the task and the ledger, and its new hypotheses reopen the frontier as its own', async () => {
    const agent = await stuckAgent(answering(restatement, subtracts, expectsSeven));
    const [[{ prompt }]] = agent.runSubagent.mock.calls;
    for (const fact of ['Make add add.', CAUSE, '`node check.js`', '2 + 3 gave 6'])
      expect(prompt).toContain(fact);
    expect(agent.askHuman).not.toHaveBeenCalled();
    expect(agent.session.view(falsification).context.hypotheses).toMatchObject([
      { ...subtracts, by: 'challenger' },
      { ...expectsSeven, by: 'challenger' },
    ]);
    await agent.experiment(subtracts.experimentCommand);
    await agent.experiment(expectsSeven.experimentCommand);
    expect(agent.state()).toBe('awaitingRepair');
  });

  it('comes once for a failure, and then the human is asked', async () => {
    const agent = await stuckAgent(answering(subtracts, expectsSeven));
    await exhaust(agent);
    expect([agent.runSubagent.mock.calls.length, agent.askHuman.mock.calls.length]).toEqual([1, 1]);
  });

  it.each([
    ['brings nothing new', answering(restatement, subtracts), undefined],
    ['answers out of form', answering({ text: 'no experiment' }), 'experimentCommand'],
    ['gives no answer', async () => ({ stopReason: 'error' }), 'no answer'],
    ['cannot start', () => Promise.reject(new Error('No provider.')), 'No provider.'],
    [
      'runs out of time',
      ({ signal }) => once(signal, 'abort').then(() => ({ stopReason: 'aborted' })),
      'out of time',
    ],
    ['is beyond the host', undefined, 'starts no subagents'],
  ])('gives way to the human when it %s', async (_, run, problem) => {
    const agent = await stuckAgent(run, { challengerTimeoutMs: 20 });
    expect([agent.askHuman.mock.calls.length, agent.state()]).toEqual([1, 'latched']);
    const [finished] = (await journalOf(agent.place)).of('challenge.finished');
    expect(finished.problem).toEqual(problem && expect.stringContaining(problem));
  });
});
