import { describe, expect, it } from 'vitest';
import { Steersman } from '../../../actors/session/steersman.ts';
import { GATES, STRICT } from '../../harness/place.ts';
import { openAgent } from '../fixture.ts';

const holds = { text: 'add subtracts its operands', experimentCommand: 'grep "a - b" add.js' };
const alsoHolds = { text: 'the check wants five', experimentCommand: 'grep "=== 5" check.js' };
const falls = { text: 'the module exports nothing', experimentCommand: 'test ! -s add.js' };
const alsoFalls = { text: 'a second copy shadows it', experimentCommand: 'test -d node_modules' };

async function afterFalsifiedClaim(options?) {
  const agent = await openAgent(options);
  await agent.claim('the cache is stale');
  await agent.verify();
  return agent;
}

describe('rival hypotheses', () => {
  it.each([
    ['a lone one', [holds], /2 or more rivals/],
    [
      'the falsified cause again',
      [holds, { ...falls, text: 'Outdated cache' }],
      /restates the falsified claim C1/,
    ],
    [
      'the same test twice',
      [holds, { ...falls, experimentCommand: "grep   'a - b' add.js" }],
      /same experiment and expectation/,
    ],
    [
      'a bare echo',
      [holds, { ...falls, experimentCommand: 'echo yes', expect: { outputIncludes: 'yes' } }],
      /outcome is fixed/,
    ],
    [
      'a swallowed exit code',
      [holds, { ...falls, experimentCommand: 'grep x add.js || true' }],
      /outcome is fixed/,
    ],
  ])('are refused for %s', async (_, offered, cause) => {
    const agent = await afterFalsifiedClaim();
    expect(await agent.hypotheses(...offered)).toMatch(cause);
    expect(agent.state()).toBe('awaitingHypotheses');
  });

  it('may share an experiment whose output tells them apart, beyond the cap too', async () => {
    const agent = await afterFalsifiedClaim();
    const experimentCommand = 'seq 9000; cat add.js; seq 9000';
    await agent.hypotheses(
      { ...holds, experimentCommand, expect: { outputIncludes: 'a - b' } },
      { ...falls, experimentCommand, expect: { outputExcludes: 'exports' } },
    );
    expect(await agent.experiment(experimentCommand)).toMatch(/H1 survived\. H2 is refuted/);
    expect(await agent.claim('the operator is a minus')).toContain('repair of H1');
  });

  it.each([
    ['survive', [holds, alsoHolds]],
    ['fall', [falls, alsoFalls]],
  ])('must be replaced when all %s', async (_, offered) => {
    const agent = await afterFalsifiedClaim();
    await agent.hypotheses(...offered);
    for (const { experimentCommand } of offered) await agent.experiment(experimentCommand);
    expect(agent.state()).toBe('awaitingHypotheses');
    expect(await agent.claim('add subtracts')).toContain('not legal now');
  });

  it('may not offer a refuted experiment again, however respaced', async () => {
    const agent = await afterFalsifiedClaim();
    await agent.hypotheses(falls, alsoFalls);
    await agent.experiment(falls.experimentCommand);
    const again = { text: 'the file was truncated', experimentCommand: ' test  !  -s  "add.js" ;' };
    expect(await agent.hypotheses(holds, again)).toContain('offers again the experiment of H1');
  });

  it('stay open when their experiment cannot be run', async () => {
    const agent = await afterFalsifiedClaim();
    await agent.hypotheses(holds, { ...falls, experimentCommand: 'no-such-program' });
    expect(await agent.experiment('no-such-program')).toMatch(/inconclusive.*H2 stays open/s);
  });
});

describe('an exhausted frontier', () => {
  const exhaust = async (agent) => {
    for (let count = 0; count < 3; count++) await agent.hypotheses(holds, holds);
  };

  it('latches in strict mode until a person resumes, while the agent can read and stop', async () => {
    const agent = await afterFalsifiedClaim();
    await exhaust(agent);
    expect((await agent.write('a.js', '')).decision).toBe('deny');
    expect((await agent.bash('cat add.js')).decision).toBe('allow');
    expect((await agent.session.beforeStop()).decision).toBe('allow');
    await agent.session.decide('resume', 'test');
    expect(await agent.hypotheses(holds, falls)).toContain('accepted');
  });

  it('disarms in adaptive mode when there is nobody to ask', async () => {
    const agent = await openAgent({ settings: { gateRegistry: GATES } });
    await agent.session.planApproved('A plan');
    await agent.claim('the cache is stale');
    await agent.verify();
    await exhaust(agent);
    expect(agent.state()).toBe('off');
  });

  it('withdraws its question when a person decides from another process', async () => {
    const askHuman = async ({ signal }) => {
      const other = new Steersman({ stateDir: agent.place.stateDir });
      await (await other.join('one', { name: 'test' })).decide('disarm', 'test');
      await other.close();
      await new Promise((resolve) => signal.addEventListener('abort', resolve));
    };
    const agent = await afterFalsifiedClaim({ host: { askHuman } });
    await exhaust(agent);
    expect(agent.state()).toBe('off');
  });

  it('takes violations in steps that follow each other, not in all', async () => {
    const agent = await openAgent({ settings: { ...STRICT, backstopRounds: 2 } });
    for (const command of ['touch a', 'ls', 'touch b', 'ls', 'touch c']) {
      await agent.session.beforeStep();
      await agent.bash(command);
      await agent.bash(`${command} again`);
    }
    expect(agent.state()).toBe('awaitingClaim');
    await agent.session.beforeStep();
    await agent.bash('touch d');
    await agent.session.beforeStep();
    expect(agent.state()).toBe('latched');
  });
});
