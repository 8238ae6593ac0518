import { describeResult } from '../../machines/calls/outcome.ts';
import type { GateRequest } from '../../machines/gates/gate.ts';
import { observeFiles, trackFiles } from '../workspace/observe.ts';
import { runModelsCommand } from './experiment.ts';
import { type Runner, runCommand, runsCommands } from './runner.ts';

export const gateRunner: Runner<GateRequest> = {
  canRun: runsCommands,
  async run({ id, gate }, session, signal) {
    await trackFiles(session);
    await observeFiles(session, 'agent');
    const { settings, learned } = session.info;
    const isUsers =
      !learned?.added.includes(gate.id) &&
      settings.gateRegistry.some(({ command }) => command === gate.command);
    const result = isUsers
      ? await runCommand(session, gate.command, gate.timeoutMs, signal)
      : await runModelsCommand(session, id, gate.command, signal);
    await observeFiles(session, 'check');
    const outcome = describeResult(result, session.info.settings.outputCapChars);
    return { type: 'gate.finished', gateId: gate.id, ranBy: 'steersman', outcome };
  },
};
