import { accepts } from '../embedded.ts';
import { repeated } from '../workflow/lists.ts';
import type { Packet, PipelineContext } from './context.ts';
import type { RunReport } from './inputs.ts';
import { auditRunMachine, canStart, endedBadly, runEvent } from './run.ts';

export const SERIAL_IS_NOT_INDEPENDENT =
  'host-serial-fallback shares one context, so it cannot be declared independent. Leave out contextIndependent.';

/** Why a step of a run cannot be recorded, if so. */
export function refuseRunReport(
  pipeline: PipelineContext,
  packet: Packet,
  report: RunReport,
): string | undefined {
  const { id, run } = packet;
  if (run.context.report?.observed && !report.observed) {
    const retry = canStart(run) ? ' For its one retry, send dispatch: true.' : '';
    return `Steersman observed the run of ${id} (${run.value}), and a report cannot overwrite that.${retry}`;
  }
  return (
    refuseContent(pipeline, report) ??
    (accepts(auditRunMachine, run, runEvent(report, 0)) ? undefined : whyNot(packet, report))
  );
}

function refuseContent({ brief, executionMode }: PipelineContext, report: RunReport): string | undefined {
  const { status, findings = [], harnessRunId, observed, error, contextIndependent } = report;
  if (!harnessRunId && !observed) return 'Give the harnessRunId that the executor gave this run.';
  if (status === 'failed' && !error) return 'A failed run needs its error.';
  if (contextIndependent && executionMode === 'host-serial-fallback') return SERIAL_IS_NOT_INDEPENDENT;
  if (findings.length > brief.maxFindings) {
    return `There are ${findings.length} findings, and maxFindings is ${brief.maxFindings}. Keep the most serious.`;
  }
  const twice = repeated(findings.map(({ id }) => id));
  return twice && `Finding id "${twice}" comes twice. Give each finding its own.`;
}

function whyNot({ id, run }: Packet, { status, harnessRunId }: RunReport): string {
  if (run.value === 'completed') return `Packet ${id} is completed, which is final.`;
  if (endedBadly(run)) {
    return canStart(run)
      ? `Packet ${id} is ${run.value}. Its one retry begins with the status dispatched or running.`
      : `Packet ${id} has had its one retry. Report the gap in coverage, or plan an audit that supersedes this one.`;
  }
  const known = run.context.report?.harnessRunId;
  return known === harnessRunId
    ? `Packet ${id} is ${run.value}, and cannot go to ${status}: no step is repeated or reversed. Report a later one.`
    : `Packet ${id} is ${run.value} as run "${known}". Keep that harnessRunId until the attempt ends.`;
}
