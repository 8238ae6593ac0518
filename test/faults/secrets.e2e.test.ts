import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { openAgent } from '../actors/fixture.ts';
import { runHarness } from '../harness/harness.ts';
import { bash, call, claim, hypotheses, read, verify, write } from '../harness/model.ts';
import { BROKEN_PROJECT, editJournal, journalOf } from '../harness/place.ts';
import { makeUser } from '../hosts/user.ts';
import { MARK, SECRET_COMMANDS, SECRET_TEXTS } from '../machines/text/secret-samples.ts';
import { plan } from '../machines/workflow/fixture.ts';
import { filesUnder, hookOf, shellCall } from './fixture.ts';

/** Each place where a secret's mark shows, with what is around it. */
const leaksIn = (text: string) => [
  ...new Set(text.match(new RegExp(`.{0,60}(?:${MARK}[ah$]|[5r!]${MARK}).{0,20}`, 'gs'))),
];

/** Everything in the state folder as bytes, and everything that the commands show of a session. */
async function everythingOf(user, session = 'last') {
  const page = join(user.root, 'page.html');
  const commands = [
    ['export'],
    ['log', session],
    ['status', session],
    ['replay', session, '--json'],
    ['insights'],
    ['checkpoints', session],
    ['export', session, '--html', page],
  ];
  const texts = [];
  for (const command of commands) {
    const { exitCode, stdout, stderr } = await user.steersman(command);
    expect(exitCode, stderr).toBe(0);
    texts.push(stdout);
  }
  // An exported page holds the answers that the live page gets, each gzipped.
  const answers = readFileSync(page, 'utf8').match(/H4sI[\w+/=]{20,}/g);
  texts.push(...answers.map((answer) => gunzipSync(Buffer.from(answer, 'base64')).toString()));
  texts.push(...filesUnder(user.stateDir).map((file) => readFileSync(file, 'latin1')));
  return texts.join('\n');
}

async function expectNoLeak(user, session?: string) {
  const everything = await everythingOf(user, session);
  expect(everything).toContain('[masked]');
  expect(leaksIn(everything)).toEqual([]);
}

describe('keys and passwords', () => {
  it('in any shape of command, argument, prompt or output are in no file, page or export', async () => {
    const user = makeUser();
    const agent = await openAgent({ place: user, settings: {}, host: { runCommand: undefined } });
    for (const command of SECRET_COMMANDS)
      await agent.act('bash', { command }, () => ({ output: `+ ${command}`, exitCode: 1 }));
    for (const text of SECRET_TEXTS) {
      await agent.session.userPrompted(text);
      await agent.act('deploy', { text }, () => ({ output: text }));
      await agent.write('settings.txt', text);
    }
    await agent.session.turnEnded();
    await expectNoLeak(user);
  });

  it('are not in the outbox while the store fails', async () => {
    const user = makeUser();
    const agent = await openAgent({ place: user, settings: {}, host: { runCommand: undefined } });
    editJournal(user, "CREATE TRIGGER fail BEFORE INSERT ON entries BEGIN SELECT RAISE(ABORT, 'away'); END");
    for (const command of SECRET_COMMANDS) await agent.act('bash', { command }, () => ({ output: command }));

    const outbox = filesUnder(user.stateDir).filter((file) => file.includes('outbox.db'));
    const bytes = outbox.map((file) => readFileSync(file, 'latin1')).join('');
    expect(bytes).toContain('[masked]');
    expect(leaksIn(bytes)).toEqual([]);
  });

  it('reach a gate and an experiment in the real harness, and nothing that is kept', async () => {
    const secret = `${MARK}hunter${MARK}`;
    const user = makeUser({ ...BROKEN_PROJECT, 'settings.txt': SECRET_TEXTS.join('\n') });
    const gate = `DB_PASSWORD='${secret}' sh -c 'echo "length \${#DB_PASSWORD}"; cat settings.txt; node check.js'`;
    const experimentCommand = `API_TOKEN=${secret} node -p '"token=" + process.env.API_TOKEN'`;
    const script = [
      read('settings.txt'),
      bash('cat settings.txt'),
      claim(`the password is ${secret}`),
      write('more.yaml', `password: ${secret}\n`),
      verify(),
      hypotheses(
        { text: 'the token arrives', experimentCommand, expect: { outputIncludes: `token=${secret}` } },
        {
          text: 'the operator subtracts',
          experimentCommand: 'cat add.js',
          expect: { outputIncludes: 'a - b' },
        },
      ),
      call('falsification', { action: 'experiment', experimentCommand }),
      call('cybersyn_start', plan({ objective: `Log in with password=${secret}` })),
    ];
    const settings = { mode: 'strict', gateRegistry: [{ id: 'test', command: gate }] };
    const run = await runHarness(user, {
      settings,
      script,
      task: `Use postgres://me:${secret}@localhost/shop`,
    });

    expect(run.results[4]).toContain('length 12');
    expect((await journalOf(user)).of('experiment.finished')).toMatchObject([{ found: ['token=[masked]'] }]);
    expect(leaksIn(run.stderr)).toEqual([]);
    await expectNoLeak(user);
  });

  it('that a hook knows from its environment are hidden, though they have no label or shape', async () => {
    const user = makeUser();
    const secret = `${MARK}hunter${MARK}`;
    const hook = hookOf(user, ['env', `DB_PASSWORD=${secret}`]);
    await hook('PostToolUse', { ...shellCall('echo $DB_PASSWORD'), tool_response: { stdout: secret } });
    await expectNoLeak(user);
  });

  it('in a recorded run are in no report of `analyze`, and are not saved', async () => {
    const user = makeUser();
    const steps = [
      ...SECRET_COMMANDS.map((command) => ({
        tool: 'bash',
        args: { command },
        output: command,
        exitCode: 1,
      })),
      ...SECRET_TEXTS.map((text) => ({ tool: 'deploy', args: { text }, output: text, isError: true })),
    ];
    const runs = steps.map((step, id) => JSON.stringify({ id: `run-${id}`, steps: Array(6).fill(step) }));
    const file = join(user.root, 'runs.jsonl');
    writeFileSync(file, [...runs, `{"id": "torn", "steps": [${SECRET_TEXTS[0]}`].join('\n'));

    for (const flag of ['--json', '--save']) {
      const { stdout, stderr } = await user.steersman(['analyze', file, flag]);
      expect(stdout).toContain('[masked]');
      expect(leaksIn(stdout + stderr)).toEqual([]);
    }
    await expectNoLeak(user);
  });
});

describe('masking', () => {
  it("leaves a user's rule about secrets working", async () => {
    const feedforward = [{ id: 'no-tokens', tools: ['bash'], pattern: 'token=.+', action: 'deny' }];
    const { session } = await openAgent({ settings: { feedforward } });
    const verdict = await session.beforeCall({ id: '1', tool: 'bash', args: { command: 'echo token=1' } });
    expect(verdict).toMatchObject({ decision: 'deny', rule: 'no-tokens' });
  });

  it("leaves the agent's own run of a gate with a password recognised", async () => {
    const command = 'DB_PASSWORD="hunter 2" node check.js';
    const agent = await openAgent({ settings: { gateRegistry: [{ id: 'test', command }] } });
    await agent.bash(command);
    expect((await journalOf(agent.place)).of('gate.finished')).toMatchObject([{ ranBy: 'agent' }]);
  });
});
