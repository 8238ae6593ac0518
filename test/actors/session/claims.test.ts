import { describe, expect, it } from 'vitest';
import { GATES, STRICT } from '../../harness/place.ts';
import { adding, openAgent } from '../fixture.ts';

const withGate = (gate) => ({ settings: { ...STRICT, gateRegistry: [{ id: 'test', ...gate }] } });

describe('with no claim open', () => {
  it.each([
    ['cat add.js | grep -c add', 'allow'],
    ['node check.js', 'allow'],
    ['node check.js 2>&1 | tail -5', 'allow'],
    ['node check.js && touch x', 'deny'],
    ['node check.js > add.js', 'deny'],
    ['cat $(touch x)', 'deny'],
    ['echo "unclosed', 'deny'],
  ])('answers `%s` with %s', async (command, decision) => {
    const agent = await openAgent();
    expect(await agent.bash(command)).toMatchObject({ decision, reason: expect.any(String) });
  });

  it('asks for a claim only from the tools in riskyTools', async () => {
    const agent = await openAgent({ settings: { ...STRICT, riskyTools: ['bash'] } });
    expect((await agent.write('a.js', '')).decision).toBe('allow');
    expect((await agent.bash('ls')).decision).toBe('allow');
    expect((await agent.bash('touch b.js')).decision).toBe('deny');
  });

  it.each([
    null,
    'claim',
    { action: 'dance' },
    { action: 'claim', rootCause: ' ' },
    { action: 'hypotheses', hypotheses: [{}] },
  ])('answers the malformed arguments %j with an error, and changes nothing', async (args) => {
    const { session } = await openAgent();
    const { head } = session.recorder;
    expect(await session.callTool('falsification', args)).toEqual({
      isError: true,
      text: expect.stringMatching(/^Invalid arguments/),
    });
    expect(session.recorder.head).toEqual(head);
  });

  it('serves the tool under the configured name', async () => {
    const agent = await openAgent({ settings: { ...STRICT, falsificationToolName: 'popper' } });
    expect((await agent.write('a.js', '')).reason).toContain('call popper {');
    expect((await agent.session.beforeCall({ id: 'x', tool: 'popper', args: {} })).decision).toBe('allow');
  });
});

describe("a claim's gate", () => {
  it("counts the agent's own run, but only as the baseline before the first edit", async () => {
    const agent = await openAgent();
    await agent.claim('add subtracts');
    await agent.bash('node check.js');
    expect(agent.state()).toBe('editing');
    await agent.write(...adding('a + b'));
    await agent.bash('node   check.js 2>&1');
    expect(agent.state()).toBe('awaitingClaim');
    expect((await agent.session.beforeStop()).decision).toBe('allow');
    expect(agent.ran).toEqual([]);
  });

  it('does not take a piped run for a pass', async () => {
    const agent = await openAgent();
    await agent.claim('add subtracts');
    await agent.write(...adding('a * b'));
    await agent.bash('node check.js | tail -1');
    expect(agent.state()).toBe('editing');
  });

  it('does not take what the gate leaves behind for an edit', async () => {
    const command = 'date +%N > report.txt; node check.js';
    const agent = await openAgent(withGate({ command }));
    await agent.claim('add subtracts');
    await agent.bash(command);
    await agent.bash(command);
    expect(agent.state()).toBe('editing');
  });

  it('runs after maxEditStepsPerClaim steps with edits, shell edits too', async () => {
    const agent = await openAgent({ settings: { ...STRICT, maxEditStepsPerClaim: 2 } });
    await agent.claim('add subtracts');
    await agent.write('a.js', '1');
    await agent.write('b.js', '1');
    await agent.session.beforeStep();
    await agent.bash('node -e 1');
    await agent.session.beforeStep();
    expect(agent.ran).toEqual([]);
    await agent.bash('echo 1 > c.js');
    expect(await agent.session.beforeStep()).toMatch(/Claim C1 is falsified/);
  });

  it('extends a claim twice while it fails in new ways, and not a third time', async () => {
    const agent = await openAgent();
    await agent.bash('node check.js');
    await agent.claim('add is off');
    const answers = [];
    for (const body of ['1', '2', '3']) {
      await agent.write(...adding(body));
      answers.push(await agent.verify());
    }
    expect(answers).toEqual(
      [/extended \(1 of 2\)/, /extended \(2 of 2\)/, /is falsified/].map((text) =>
        expect.stringMatching(text),
      ),
    );
  });

  it('does not take a new timing for a new failure', async () => {
    const command = 'echo "failed in $RANDOM.5 ms"; exit 1';
    const agent = await openAgent(withGate({ command }));
    await agent.bash(command);
    await agent.claim('add is off');
    await agent.write('a.js', '1');
    expect(await agent.verify()).toMatch(/is falsified/);
  });

  it.each([
    [{ command: 'no-such-program' }, /program is missing/],
    [{ command: 'exec sleep 30', timeoutMs: 100 }, /timed out/],
  ])(
    'leaves the claim open when %j is inconclusive, and lets the agent stop in the end',
    async (gate, cause) => {
      const agent = await openAgent(withGate(gate));
      await agent.claim('add subtracts');
      await agent.write(...adding('a + b'));
      expect(await agent.verify()).toMatch(cause);
      expect(agent.state()).toBe('editing');
      const stops = [];
      for (let count = 0; count < 3; count++) stops.push((await agent.session.beforeStop()).decision);
      expect([stops[0], stops[2]]).toEqual(['deny', 'allow']);
      expect(agent.ran).toHaveLength(1);
      expect(agent.session.status().unverified).toBe(true);
    },
  );

  it('shows the head and the tail of a long output', async () => {
    const agent = await openAgent(withGate({ command: 'echo first; seq 100000; echo last; exit 1' }));
    await agent.claim('add subtracts');
    const answer = await agent.verify();
    expect(answer).toMatch(/first.*characters cut.*last/s);
    expect(answer.length).toBeLessThan(4000);
  });

  it.each(['check.js', 'tests/add.test.js'])('marks a pass that follows an edit to %s', async (path) => {
    const agent = await openAgent();
    await agent.claim('add subtracts');
    await agent.write(...adding('a + b'));
    await agent.bash(`mkdir -p tests && echo >> ${path}`);
    await agent.verify();
    expect(agent.session.status().machines.find(({ id }) => id === 'falsification').report).toContain(path);
  });

  it('runs a gate that holds a secret as it was given, and journals it masked', async () => {
    const agent = await openAgent(withGate({ command: 'API_KEY=hunter2hunter2 node check.js' }));
    await agent.claim('add subtracts');
    await agent.verify();
    expect(agent.ran).toEqual(['API_KEY=hunter2hunter2 node check.js']);
    expect(JSON.stringify(await agent.steersman.store.entries('one', 0, 100))).not.toContain('hunter2');
  });

  it('runs a milestone gate before a turn with edits may end', async () => {
    const gateRegistry = [...GATES, { id: 'docs', command: 'test -f README.md', milestone: true }];
    const agent = await openAgent({ settings: { ...STRICT, gateRegistry } });
    expect((await agent.session.beforeStop()).decision).toBe('allow');
    await agent.claim('add subtracts');
    await agent.write(...adding('a + b'));
    expect(await agent.session.beforeStop()).toMatchObject({
      decision: 'deny',
      reason: expect.stringContaining('Gate "docs" failed'),
    });
    expect(agent.ran).toEqual(['node check.js', 'test -f README.md']);
  });

  it('is left to the agent by a host that runs no commands', async () => {
    const agent = await openAgent({ host: { runCommand: undefined } });
    await agent.claim('add subtracts');
    await agent.write(...adding('a + b'));
    expect(await agent.verify()).toContain('Run exactly `node check.js`');
    expect((await agent.write('a.js', '')).decision).toBe('deny');
    await agent.bash('node check.js');
    expect(await agent.session.takeNotices()).toContain('corroborated');
  });
});
