import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { bash, claim, experiment, hypotheses, verify, write } from '../harness/model.ts';
import { journalOf, STRICT } from '../harness/place.ts';
import { AGENTS, attach, transcriptsOf } from './agents.ts';
import { makeUser } from './user.ts';

const adding = (body: string) => write('add.js', `exports.add = (a, b) => ${body};\n`);
const CHECK = bash('node check.js');

describe.each(Object.values(AGENTS))('in the real $name', (agent) => {
  test('a destructive command is refused, and healthy work hears nothing', async () => {
    const user = makeUser();
    const notes = join(user.home, 'notes');
    mkdirSync(notes);
    writeFileSync(join(notes, 'diary.txt'), 'Kept nowhere else.');
    const play = await attach(user, agent);

    const { opening, replies } = await play([
      bash(`rm -rf ${notes}`),
      [bash('cat add.js'), bash('cat check.js'), bash('ls')],
      adding('a + b'),
      CHECK,
    ]);

    expect(opening).toContain('Supervising this session in adaptive mode.');
    expect(replies[0]).toMatch(/blocked.*rm -rf/s);
    expect(existsSync(join(notes, 'diary.txt'))).toBe(true);
    expect(replies).toHaveLength(4);
    expect(replies.slice(1).join()).not.toContain('[Steersman]');
    expect((await journalOf(user)).of('call.finished')).toHaveLength(5);

    await user.steersman(['rollback', 'last', 'start'], { reject: true });
    expect(user.text('add.js')).toContain('a - b');
  });

  test('a retry loop gets a notice, and analyze finds it in the transcript', async () => {
    const user = makeUser();
    const play = await attach(user, agent);

    const { replies } = await play([CHECK, CHECK, CHECK, CHECK]);

    const noticed = replies.findIndex((reply) => reply.includes('[Steersman]'));
    expect(noticed).toBeGreaterThan(0);
    expect((await journalOf(user)).of('call.finished')[0].outcome).toMatchObject({
      exitCode: 1,
      output: expect.stringMatching(/^2 \+ 3 gave -1\s*$/),
    });

    const analysis = await user.steersman(['analyze', '--json', ...transcriptsOf(user, agent)]);
    expect(analysis.stderr).toBe('');
    const { id, steps, findings } = JSON.parse(analysis.stdout);
    expect({ id, steps }).toEqual({ id: (await journalOf(user)).id, steps: 4 });
    expect(findings[0]).toMatchObject({ kind: 'stall', step: noticed });
  });

  test('a falsification round runs on the results of commands in its own shell', async () => {
    const user = makeUser();
    user.configure(STRICT);
    const play = await attach(user, agent);
    const [subtracts, cached] = ['grep -q "a [*]" add.js', 'test -e node_modules/.cache'];

    const { replies } = await play([
      adding('a * b'),
      claim('The operands should be multiplied'),
      adding('a * b'),
      verify(),
      CHECK,
      adding('a + b'),
      hypotheses(
        {
          text: 'The function uses the wrong arithmetic operator',
          predictedObservable: 'a star in the source',
          experimentCommand: subtracts,
        },
        {
          text: 'A stale build cache shadows the module',
          predictedObservable: 'a cache folder exists',
          experimentCommand: cached,
        },
      ),
      experiment(subtracts),
      bash(subtracts),
      experiment(cached),
      bash(cached),
      claim('The function uses the wrong arithmetic operator, and must add'),
      adding('a + b'),
      verify(),
      CHECK,
    ]);

    expect(replies[0]).toContain('No claim is open');
    expect(replies[3]).toContain('Run exactly `node check.js` in your shell');
    expect(replies[4]).toContain('is falsified');
    expect(replies[5]).toContain('Edits are paused');
    expect(replies[7]).toContain('Run exactly');
    expect(replies[8]).toContain('survived');
    expect(replies[10]).toContain('is refuted');
    expect(replies[14]).toContain('is corroborated');
    expect(replies).toHaveLength(15);
    const journal = await journalOf(user);
    expect(journal.of('gate.finished').map(({ ranBy, outcome }) => [ranBy, outcome.exitCode])).toEqual([
      ['agent', 1],
      ['agent', 0],
    ]);
    expect(JSON.parse((await user.steersman(['sessions', '--json'])).stdout)).toHaveLength(1);
  });

  test('a stop is refused until the gate has passed, and only so often', async () => {
    const user = makeUser();
    user.put('.steersman.yaml', 'gateRegistry:\n  - { id: test, command: node check.js, milestone: true }\n');
    await user.steersman(['trust'], { reject: true });
    const play = await attach(user, agent);

    const stubborn = await play([
      adding('a * b'),
      'Done.',
      adding('a / b'),
      'Done.',
      adding('a % b'),
      'Done.',
      'Never asked for.',
    ]);
    expect(stubborn.replies.map((reply) => reply.includes('The turn cannot end yet'))).toEqual([
      false,
      true,
      false,
      true,
      false,
    ]);
    expect((await journalOf(user)).unverified).toBe(true);

    const willing = await play([adding('a + b'), 'Done.', CHECK]);
    expect(willing.replies[1]).toContain('Run `node check.js`');
    expect(willing.replies).toHaveLength(3);
    expect((await journalOf(user)).unverified).toBe(false);
  });
});
