import type { ToolCall } from '../../machines/calls/call.ts';
import type { CallResult, Outcome } from '../../machines/calls/outcome.ts';
import { isNamed } from '../../machines/checks/check.ts';
import { onlyChecks } from '../../machines/checks/edits.ts';
import { falsification, isArmed } from '../../machines/falsification/concern.ts';
import { gateRunBy, onlyRunsGates } from '../../machines/gates/gate.ts';
import { commandFacts } from '../../machines/shell/facts.ts';
import { workspace } from '../../machines/workspace/machine.ts';
import type { Session } from '../session/session.ts';
import { observeFiles, trackFiles } from '../workspace/observe.ts';
import { mayBeCited } from './cited-runs.ts';
import { experimentResult } from './experiment.ts';

/** Looks at the files before a gate or an experiment, so that what it leaves behind is not taken for an edit. */
export async function observeBeforeCall(session: Session, call: ToolCall): Promise<void> {
  if (call.changes) await trackFiles(session);
  if (
    isCheck(session, call) ||
    isNamed(call.shell?.check) ||
    awaitedExperiment(session, call) ||
    mayBeCited(session, call)
  )
    await observeFiles(session, 'agent');
}

/** Counts the agent's own run of a gate or of an awaited experiment, and notices edits that came through a shell. */
export async function observeAfterCall(
  session: Session,
  call: ToolCall,
  result: CallResult,
  outcome: Outcome,
) {
  const loop = session.supervisor.find(falsification);
  if (!loop || outcome.background) return;

  const experiment = awaitedExperiment(session, call);
  if (experiment) return session.record(await experimentResult(session, experiment, result, call.id));

  if (isCheck(session, call)) {
    await observeFiles(session, 'check');
    const gate = gateRunBy(loop.context.gates, call);
    if (gate) await session.record({ type: 'gate.finished', gateId: gate.id, ranBy: 'agent', outcome });
  } else if (
    call.changes &&
    call.kind !== 'edit' &&
    session.supervisor.find(workspace)?.value === 'unreadable'
  ) {
    await session.record({ type: 'files.changed', paths: [], by: 'agent' });
  } else if (call.changes && (isArmed(loop) || isNamed(call.shell?.check))) {
    await observeFiles(session, 'agent');
  }
}

function isCheck(session: Session, call: ToolCall): boolean {
  const gates = session.supervisor.find(falsification)?.context.gates ?? [];
  if (onlyChecks(call)) return true;
  return call.changes ? onlyRunsGates(gates, call) : gateRunBy(gates, call) !== undefined;
}

function awaitedExperiment({ supervisor, info }: Session, call: ToolCall) {
  const loop = supervisor.find(falsification);
  if (!loop?.context.experiment || call.experiment || call.cwd !== undefined) return undefined;
  return falsification
    .requests?.(loop)
    .filter((request) => request.kind === 'experiment')
    .find(
      ({ experimentCommand }) =>
        commandFacts(experimentCommand, info.workspace).canonical === call.shell?.canonical,
    );
}
