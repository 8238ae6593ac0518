import { describeCall } from '../../../machines/calls/call.ts';
import { gateRunBy, knowGate } from '../../../machines/gates/gate.ts';
import { excerpt } from '../../../machines/text/clip.ts';
import type { EvidenceReport } from '../../../machines/workflow/inputs.ts';
import { byId, unique, unknownId } from '../../../machines/workflow/lists.ts';
import { workflows } from '../../../machines/workflow/session/concern.ts';
import { commandKey, gateKey, observe, RECENT_RUNS } from '../../../machines/workflow/session/runs.ts';
import type { CitedCheck, CitedEvidence } from '../../../machines/workflow/task/evidence.ts';
import { runsCommands } from '../../effects/runner.ts';
import { settle } from '../../effects/settle.ts';
import type { Session } from '../../session/session.ts';
import { Refusal } from '../tool.ts';

/** Evidence with the latest result of the gate or the command that it cites, if it cites one. */
export function cite(session: Session, { gateId, command, ...report }: EvidenceReport): CitedEvidence {
  if (gateId) return { ...report, check: gateCheck(session, gateId) };
  return command ? { ...report, check: commandCheck(session, command) } : report;
}

/** Has the gates among some checks run, where the host can. Elsewhere they wait for the agent to run them. */
export async function runGates(
  session: Session,
  checks: Pick<CitedCheck, 'gateId'>[],
  signal?: AbortSignal,
): Promise<void> {
  const gateIds = unique(checks.flatMap(({ gateId }) => gateId || []));
  if (gateIds.length === 0 || !runsCommands(session)) return;
  await session.record({ type: 'gates.requested', gateIds });
  await settle(session, signal);
  // An earlier pass must not stand in for a run that was cut short.
  if (signal?.aborted)
    throw new Refusal('The turn was cancelled before the gates had run. Make the call again.');
}

function gateCheck(session: Session, gateId: string): CitedCheck {
  const { context } = session.view(workflows);
  const gate = byId(context.gates, gateId);
  if (!gate)
    throw new Refusal(
      `${unknownId('gate', gateId, context.gates)} Or run a check yourself, and cite its command.`,
    );
  return observe(context, { key: gateKey(gate.id), gateId, command: gate.command });
}

function commandCheck(session: Session, command: string): CitedCheck {
  const { context } = session.view(workflows);
  const { workspace } = session.info;
  const call = session.recorder.masker.mask(
    describeCall({ id: '', tool: 'bash', args: { command } }, workspace),
  );
  const gate = gateRunBy(
    context.gates.map((known) => knowGate(known, workspace)),
    call,
  );
  if (gate) return gateCheck(session, gate.id);
  const key = commandKey(call);
  const quoted = `\`${excerpt(command, 200)}\``;
  if (!key) {
    throw new Refusal(
      `The exit code of ${quoted} does not depend on the work, so it proves nothing. Run the check alone, with no pipe or "|| true", and cite that.`,
    );
  }
  const check = observe(context, { key, command: call.command ?? command });
  if (check.status !== 'pending') return check;
  throw new Refusal(
    `No run of ${quoted} is among the last ${RECENT_RUNS} commands. Run exactly that, in the foreground from the workspace's root, then cite it.`,
  );
}
