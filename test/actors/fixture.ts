import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { Steersman } from '../../actors/session/steersman.ts';
import { makePlace, STRICT } from '../harness/place.ts';

/** A real session on a throwaway project, with a host that runs commands in it, and an agent to play. */
export async function openAgent({
  settings = STRICT,
  place = makePlace(),
  id = 'one',
  host: overrides = {},
  options = {},
  open = {},
} = {}) {
  const ran = [];
  const warnings = [];
  async function shell(command, timeout?) {
    const { all, exitCode, timedOut } = await execa('bash', ['-c', command], {
      cwd: place.workspace,
      all: true,
      reject: false,
      timeout,
    });
    return { output: all, exitCode, timedOut };
  }
  const host = {
    name: 'test',
    runCommand({ command, timeoutMs }) {
      ran.push(command);
      return shell(command, timeoutMs);
    },
    warn: (message) => warnings.push(message),
    ...overrides,
  };
  const steersman = new Steersman({ ...settings, stateDir: place.stateDir }, options);
  onTestFinished(() => steersman.close());
  const session = await steersman.open({ id, workspace: place.workspace, host, ...open });

  let calls = 0;
  async function act(tool, args, perform) {
    const request = { id: `call-${++calls}`, tool, args };
    const verdict = await session.beforeCall(request);
    if (verdict.decision === 'allow') await session.afterCall(request, await perform());
    return verdict;
  }
  const step = async (args) => (await session.callTool('falsification', args)).text;
  return {
    place,
    steersman,
    session,
    /** The commands that Steersman had the host run. */
    ran,
    warnings,
    act,
    step,
    bash: (command) => act('bash', { command }, () => shell(command)),
    write: (file_path, content) =>
      act('write', { file_path, content }, () => {
        place.put(file_path, content);
        return { output: 'Written.' };
      }),
    claim: (rootCause, predictedGateId = 'test', predictedOutcome = true) =>
      step({ action: 'claim', rootCause, predictedGateId, predictedOutcome }),
    verify: () => step({ action: 'verify' }),
    hypotheses: (...hypotheses) => step({ action: 'hypotheses', hypotheses }),
    experiment: (experimentCommand) => step({ action: 'experiment', experimentCommand }),
    state: () => session.status().state,
  };
}

/** `add.js` with another body. */
export const adding = (body: string) => ['add.js', `exports.add = (a, b) => ${body};\n`] as const;
