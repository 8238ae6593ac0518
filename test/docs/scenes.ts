// Short sessions in which a scripted agent meets Steersman's notices and refusals.
import { editPrompt, Steersman } from '../../actors/index.ts';
import { stopRefusal } from '../../machines/notices.ts';
import { makePlace } from '../harness/place.ts';

const GATES = { gateRegistry: [{ id: 'test', command: 'npm test' }] };
const STRICT = { ...GATES, mode: 'strict' };
const FAILS = { output: '2 + 3 gave 6', exitCode: 1 };
const PASSES = { output: 'ok', exitCode: 0 };
const CLAIM = { action: 'claim', rootCause: 'add subtracts', predictedGateId: 'test' };
const RIVALS = [
  { text: 'The operator is wrong', experimentCommand: 'grep -q + add.js', expect: { exitCode: 1 } },
  { text: 'A stale build is loaded', experimentCommand: 'test -d dist' },
];

/** For each heading: what the model is told, by occasion. */
export const SCENES = {
  'Status line': async () => ({
    'A session starts': (await begin()).status,
    'A session starts in observe mode': (await begin({ mode: 'observe' })).status,
  }),

  async Guard() {
    const feedforward = [{ id: 'no-deploy', pattern: 'make deploy', action: 'deny', reason: 'Use CI.' }];
    const { run, step } = await begin({ feedforward });
    const offline = { output: 'curl: (6) Could not resolve host: example.com', exitCode: 6 };
    return {
      'A loss, with nobody to ask': await run('rm add.js'),
      "A person's command": await run('steersman disarm last'),
      'A rule of yours': await run('make deploy'),
      'A network failure': await run('curl https://example.com', offline).then(step),
    };
  },

  async Stalls() {
    const { run, step } = await begin();
    const told = [];
    for (let count = 0; count < 12; count++) told.push(await run('cat add.js'), await step());
    const [notice, refusal, ...later] = told.filter(Boolean);
    return { 'A stall begins': notice, 'A repeat is refused': refusal, 'The turn is ended': later.at(-1) };
  },

  async 'Stop gate'() {
    const stopAfter = async (command, result, editsAgain = false) => {
      const { edit, run, stop } = await begin();
      await edit();
      await run(command, result);
      if (editsAgain) await edit();
      return stop();
    };
    const gated = await begin(GATES, { runCommand: async () => FAILS });
    return {
      'The last check failed': await stopAfter('npm test', FAILS),
      'It predates an edit': await stopAfter('npm test', PASSES, true),
      'It hid its exit code': await stopAfter('npm test || true', PASSES),
      'It did not finish': await stopAfter('npm test', { output: '', timedOut: true }),
      'A gate fails': await gated.edit().then(gated.stop),
    };
  },

  async 'Falsification loop'() {
    const results = { 'npm test': FAILS, 'grep -q + add.js': FAILS, 'test -d dist': FAILS };
    const { session, step, edit, loop, stop } = await begin(GATES, {
      runCommand: async ({ command }) => ({
        ...results[command],
        ...(command !== 'npm test' && { output: '' }),
      }),
    });
    const hypotheses = (list) => loop({ action: 'hypotheses', hypotheses: list });
    const experiment = ({ experimentCommand }) => loop({ action: 'experiment', experimentCommand });
    const verify = () => edit().then(() => loop({ action: 'verify' }));
    const withoutShell = await begin(STRICT);
    await withoutShell.loop(CLAIM).then(withoutShell.edit);
    return {
      'The loop is armed': await session.planApproved('Fix add.').then(step),
      'A change has no claim': await edit(),
      'A claim opens': await loop(CLAIM),
      'A gate awaits the agent, under hooks': await withoutShell.loop({ action: 'verify' }),
      'The claim is falsified': await verify(),
      'A change follows that': await edit(),
      'A stop follows that': await stop(),
      'Its edits are rolled back': await loop({ action: 'rollback' }),
      'Hypotheses are not new': await hypotheses([RIVALS[0], RIVALS[0]]),
      'Hypotheses are taken': await hypotheses(RIVALS),
      'An experiment has run': await experiment(RIVALS[0]),
      'One hypothesis survives': await experiment(RIVALS[1]),
      'The repair is corroborated': await loop({ ...CLAIM, rootCause: RIVALS[0].text }).then(() => {
        results['npm test'] = PASSES;
        return verify();
      }),
    };
  },

  async 'An exhausted frontier'() {
    async function exhaust(host) {
      const agent = await begin(
        { ...STRICT, noveltyRejectLimit: 1 },
        { runCommand: async () => FAILS, ...host },
      );
      await agent.loop(CLAIM).then(agent.edit);
      await agent.loop({ action: 'verify' });
      return {
        ...agent,
        told: await agent.loop({ action: 'hypotheses', hypotheses: [RIVALS[0], RIVALS[0]] }),
      };
    }
    let brief: string;
    const challenged = await exhaust({
      async runSubagent({ prompt }) {
        brief = prompt;
        return { runId: '1', stopReason: 'completed', answer: { hypotheses: RIVALS }, durationMs: 0 };
      },
    });
    const { session, edit, step } = await exhaust({});
    return {
      "The challenger's prompt": brief,
      'The challenger has answered': challenged.told,
      'A change waits for you': await edit(),
      'You resume': await session.decide('resume', 'docs').then(step),
      'You disarm': await session.decide('disarm', 'docs').then(step),
    };
  },

  async 'Gears and valve'() {
    async function noticesOn(exitCodes: number[]) {
      const { run, step } = await begin();
      const told = [];
      for (const [index, exitCode] of exitCodes.entries())
        told.push(await run(`cat ${'abcdef'[index]}`, { output: 'abcdef'[index], exitCode }).then(step));
      return told.filter(Boolean);
    }
    const [divergence, gear] = await noticesOn([2, 2, 2, 2, 2]);
    const { edit, step } = await begin();
    for (let count = 0; count < 6; count++) await edit();
    return {
      Divergence: divergence,
      'A gear shifts': gear,
      Oscillation: (await noticesOn([2, 0, 2, 0, 2, 0]))[0],
      'The valve': await step(),
    };
  },

  async 'Workflows and faults'() {
    const { session, step, stop } = await begin();
    const tasks = [{ id: 'build', title: 'Build', generatedPrompt: 'Build it.', claims: ['It builds'] }];
    const plan = { workflowId: 'release', title: 'Release', level: 'L1', objective: 'Ship it.', tasks };
    const revision = { taskId: 'build', text: 'Build for arm64 too.', reason: 'A new target.' };
    return {
      'A workflow starts': (await session.callTool('cybersyn_start', plan)).text,
      'Delivery is held': await stop(),
      'You revise a prompt': await editPrompt(session, revision, 'docs').then(step),
      'Steersman has a fault': await session.reportFault('The disk is full.').then(step),
    };
  },
};

/** A session on a throwaway project. No command is run: each has the result that the scene gives it. */
async function begin(settings = {}, host = {}) {
  const { workspace, stateDir, put } = makePlace();
  const steersman = new Steersman({ ...settings, stateDir }, { store: null });
  const session = await steersman.open({ id: 'docs', workspace, host: { name: 'docs', ...host } });
  let calls = 0;

  /** Gives the refusal, if there is one. */
  async function call(tool, args, act) {
    const request = { id: String(++calls), tool, args };
    const verdict = await session.beforeCall(request);
    if (verdict.decision !== 'allow') return verdict.reason;
    await session.afterCall(request, act());
  }
  await session.userPrompted('Make add() add.');
  return {
    session,
    status: await session.beforeStep(),
    step: () => session.beforeStep(),
    run: (command, result = PASSES) => call('bash', { command }, () => result),
    edit() {
      const content = `exports.add = (a, b) => a * b; // ${'try '.repeat(calls + 1)}\n`;
      return call(
        'write',
        { file_path: 'add.js', content },
        () => put('add.js', content) ?? { output: 'Written.' },
      );
    },
    loop: async (args) => (await session.callTool('falsification', args)).text,
    async stop() {
      const { decision, reason } = await session.beforeStop();
      return decision === 'deny' ? stopRefusal(reason) : undefined;
    },
  };
}
