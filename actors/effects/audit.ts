import * as z from 'zod/mini';
import type { Brief, Packet } from '../../machines/audit/context.ts';
import { type Finding, findingSchema, type RunReport } from '../../machines/audit/inputs.ts';
import { renderPacket } from '../../machines/audit/packet.ts';
import { excerpt } from '../../machines/text/clip.ts';
import { maskSecrets } from '../../machines/text/secrets.ts';
import { findPacket } from '../../machines/workflow/audits.ts';
import { SEVERITIES } from '../../machines/workflow/fields.ts';
import { workflows } from '../../machines/workflow/session/concern.ts';
import { findWorkflow } from '../../machines/workflow/session/context.ts';
import type { AuditRequest } from '../../machines/workflow/session/events.ts';
import type { Session } from '../session/session.ts';
import type { SubagentRun } from '../session/subagent.ts';
import type { Runner } from './runner.ts';

const MAX_FINDING_CHARS = 2000;

/** Looser than a reported finding: the host checks types only, and an auditor gets no second try after that. */
const answerSchema = z.object({
  findings: z.array(
    z.object({
      id: z.optional(z.string()),
      severity: findingSchema.shape.severity,
      summary: z.string(),
      evidenceRef: z.string(),
      recommendation: z.string(),
    }),
  ),
});

/** Observe mode starts nothing, and neither does a host that has no subagents to lend. */
export const runsAuditors = ({ host, info }: Session) =>
  host.runSubagent !== undefined && info.settings.mode !== 'observe';

/** Runs packets as fresh, read-only subagents, all at once, and journals each step as the host reports it. */
export const auditRunner: Runner<AuditRequest> = {
  canRun: runsAuditors,
  async run({ workflowId, packetIds }, session, signal) {
    const workflow = findWorkflow(session.view(workflows).context, workflowId);
    const audits = packetIds.map(async (packetId) => {
      const found = workflow && findPacket(workflow.context, packetId);
      const observe = (report: RunReport) =>
        session.record({
          type: 'audit.observed',
          workflowId,
          packetId,
          report: { ...report, observed: true },
        });
      if (found) await audit(session, found.pipeline.context.brief, found.packet, observe, signal);
    });
    await Promise.all(audits);
    return { type: 'audit.returned' };
  },
};

async function audit(
  { host }: Session,
  brief: Brief,
  { id, role }: Packet,
  observe: (report: RunReport) => Promise<void>,
  signal: AbortSignal,
): Promise<void> {
  const limit = AbortSignal.timeout(AUDITOR_TIMEOUT_MS);
  let harnessRunId: string | undefined;
  let started: Promise<unknown> | undefined;
  try {
    const run = await host.runSubagent?.({
      prompt: renderPacket(brief, role),
      label: `Audit ${id}`,
      outputSchema: z.toJSONSchema(answerSchema),
      signal: AbortSignal.any([signal, limit]),
      onStart(runId) {
        harnessRunId = runId;
        // Nothing awaits it until the run ends, and an unhandled rejection would end the host.
        started = Promise.allSettled([observe({ status: 'running', harnessRunId })]);
      },
    });
    await started;
    if (run) await observe(reportOf(run, brief.maxFindings, limit.aborted));
  } catch (error) {
    await observe({ status: 'failed', harnessRunId, error: excerpt(String(error), 500) });
  }
}

const AUDITOR_TIMEOUT_MS = 15 * 60_000;

function reportOf(
  { runId, stopReason, answer, tokens, durationMs }: SubagentRun,
  maxFindings: number,
  timedOut: boolean,
): RunReport {
  const figures = { harnessRunId: runId, durationMs, totalTokens: tokens && tokens.input + tokens.output };
  const parsed = answerSchema.safeParse(answer);
  if (parsed.success) {
    const { findings } = parsed.data;
    const detail =
      findings.length > maxFindings
        ? `The ${maxFindings} most serious of ${findings.length} findings are kept.`
        : undefined;
    return { ...figures, status: 'completed', findings: tidied(findings).slice(0, maxFindings), detail };
  }
  if (timedOut)
    return { ...figures, status: 'failed', error: `It ran for over ${AUDITOR_TIMEOUT_MS / 60_000} minutes.` };
  if (stopReason === 'aborted') return { ...figures, status: 'cancelled', error: 'It was cancelled.' };
  return { ...figures, status: 'failed', error: `It ended (${stopReason}) without a list of findings.` };
}

/** Findings with sound ids, the most serious first. One with no reference is kept, and fails `evidence_grounding`. */
function tidied(findings: z.output<typeof answerSchema>['findings']): Finding[] {
  const ids = findings.map(({ id }) => findingSchema.shape.id.safeParse(id).data);
  const areSound = !ids.includes(undefined) && new Set(ids).size === ids.length;
  const capped = (text: string) => excerpt(maskSecrets(text), MAX_FINDING_CHARS);
  return findings
    .map(({ severity, summary, evidenceRef, recommendation }, index) => ({
      id: (areSound && ids[index]) || `f${index + 1}`,
      ...{
        severity,
        summary: capped(summary),
        evidenceRef: capped(evidenceRef),
        recommendation: capped(recommendation),
      },
    }))
    .sort((a, b) => SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity));
}
