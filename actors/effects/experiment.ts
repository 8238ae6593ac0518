import { describeCall } from '../../machines/calls/call.ts';
import { type CallResult, describeResult } from '../../machines/calls/outcome.ts';
import type { ExperimentFinished, ExperimentRequest } from '../../machines/falsification/events.ts';
import { MASK, maskSecrets } from '../../machines/text/secrets.ts';
import { admitCall } from '../session/calls.ts';
import type { Session } from '../session/session.ts';
import { noteAfterCall, observeFiles, trackFiles } from '../workspace/observe.ts';
import { rollBackExperiment } from '../workspace/rollback/in-session.ts';
import { type Runner, runCommand, runsCommands } from './runner.ts';

/** What a run may leave behind without having changed the source. */
const BY_PRODUCT = /\.(log|tmp|out|pid|pyc|prof|cpuprofile)$/;

export const experimentRunner: Runner<ExperimentRequest> = {
  canRun: runsCommands,
  async run(request, session, signal) {
    await trackFiles(session);
    await observeFiles(session, 'agent');
    const result = await runModelsCommand(session, request.id, request.experimentCommand, signal);
    return experimentResult(session, request, result, request.id);
  },
};

/** Runs a command that the model wrote, which so meets the same machines as one of its own shell calls. */
export async function runModelsCommand(
  session: Session,
  id: string,
  written: string,
  signal: AbortSignal,
): Promise<CallResult> {
  const command = session.recorder.masker.reveal(written);
  const request = { id, tool: 'bash', args: { command } };
  const verdict = await admitCall(session, request, { experiment: true }, signal);
  if (verdict.decision !== 'allow') return { output: verdict.reason, isError: true };
  const result = await runCommand(session, command, undefined, signal);
  await noteAfterCall(session, describeCall(request));
  return result;
}

/** The result of an experiment that has just ended. Its phrases are looked for in the whole output, before the cap. */
export async function experimentResult(
  session: Session,
  { experimentCommand, phrases }: ExperimentRequest,
  result: CallResult,
  callId?: string,
): Promise<ExperimentFinished> {
  const changed = (await observeFiles(session, 'experiment')).filter((path) => !BY_PRODUCT.test(path));
  if (changed.length > 0 && callId) await rollBackExperiment(session, callId);
  return {
    type: 'experiment.finished',
    experimentCommand,
    outcome: describeResult(result, session.info.settings.outputCapChars),
    found: phrases.filter((phrase) =>
      (phrase.includes(MASK) ? maskSecrets(result.output) : result.output).includes(phrase),
    ),
    changed: changed.slice(0, 20),
  };
}
