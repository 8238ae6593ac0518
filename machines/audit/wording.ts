import { excerpt } from '../text/clip.ts';
import { auditChecks } from './checks.ts';
import { executionModeOf, type Packet } from './context.ts';
import { type Pipeline, statusesOf } from './pipeline.ts';
import { canStart, endedBadly } from './run.ts';

/** A pipeline's statuses, packets, findings and checks, for the model. */
export function describePipeline(pipeline: Pipeline): string {
  const { id, brief, packets, supersededBy, requiredForGate } = pipeline.context;
  const name = `Audit ${id} of task ${brief.taskId}`;
  if (supersededBy) return `${name} was superseded by ${supersededBy}.`;
  const { operational, effectiveness } = statusesOf(pipeline);
  const traits = [executionModeOf(pipeline.context), requiredForGate ? 'required' : 'not required'].filter(
    Boolean,
  );
  const checks = auditChecks(pipeline.context).map(
    (check) => `${check.id} ${check.status}${check.status === 'fail' ? ` (${check.detail})` : ''}`,
  );
  return [
    `${name} (${traits.join(', ')}): operational ${operational}, effectiveness ${effectiveness}.`,
    ...packets.flatMap(describePacket),
    `  Checks: ${checks.join(', ')}.`,
  ].join('\n');
}

function describePacket({ id, run }: Packet): string[] {
  const { attempt, report } = run.context;
  if (!report) return [`  Packet ${id}: planned.`];
  const { observed, harnessRunId, totalTokens, durationMs, error, findings = [] } = report;
  const facts = [
    observed ? 'observed' : 'attested',
    `attempt ${attempt}`,
    harnessRunId && `run ${harnessRunId}`,
    totalTokens !== undefined && `${totalTokens} tokens`,
    durationMs !== undefined && `${durationMs} ms`,
    run.value === 'completed' && `findings: ${findings.length}`,
  ];
  const retry = endedBadly(run) && canStart(run) ? ' It can be retried once, on request.' : '';
  return [
    `  Packet ${id}: ${run.value} (${facts.filter(Boolean).join(', ')}).${error ? ` ${excerpt(error, 300)}` : ''}${retry}`,
    ...findings.map(
      (finding) =>
        `  | ${finding.id} (${finding.severity}): ${excerpt(`${finding.summary} Evidence: ${finding.evidenceRef} Recommended: ${finding.recommendation}`, 1000)}`,
    ),
  ];
}
