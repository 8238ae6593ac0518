import * as z from 'zod/mini';
import type { Packet } from '../../../machines/audit/context.ts';
import { auditPlanSchema, runReportSchema } from '../../../machines/audit/inputs.ts';
import { renderPacket } from '../../../machines/audit/packet.ts';
import type { Pipeline } from '../../../machines/audit/pipeline.ts';
import { canStart } from '../../../machines/audit/run.ts';
import { describePipeline } from '../../../machines/audit/wording.ts';
import { plural } from '../../../machines/quantities.ts';
import { findPacket, findPipeline } from '../../../machines/workflow/audits.ts';
import { listed, unknownId } from '../../../machines/workflow/lists.ts';
import { refuseRevision } from '../../../machines/workflow/refusals.ts';
import { runsAuditors } from '../../effects/audit.ts';
import { settle } from '../../effects/settle.ts';
import type { Session } from '../../session/session.ts';
import { proposeChange, workflowOf } from '../../session/workflows.ts';
import { defineTool, Refusal } from '../tool.ts';
import { answer, target, whenAWorkflow } from './answer.ts';

const dispatch = z.optional(z.boolean());

const HAND_OVER =
  'Give each packet to a fresh, read-only subagent, and report its run with cybersyn_audit_update and ' +
  'contextIndependent: true. With no subagents, take the roles in turn yourself, and leave that flag out.';

export const auditPlanTool = defineTool({
  name: 'cybersyn_audit_plan',
  description:
    'Plan an audit of one task: a read-only packet for each role (at most 1 at L2, 2 at L3, 3 at L4). It starts ' +
    'nobody, unless dispatch has them run as fresh subagents. A finding of medium or above becomes a deviation. ' +
    'Only taskId is needed. supersedes names a pipeline to replace.',
  parameters: z.strictObject({ ...target, ...auditPlanSchema.shape, dispatch }),
  isUsable: whenAWorkflow(({ level }) => level !== 'L1'),
  async run({ workflowId, expectedRevision, dispatch, ...plan }, session, signal) {
    const { context } = await proposeChange(session, workflowId, () => ({
      type: 'audit.planned',
      expectedRevision,
      plan,
    }));
    const pipeline = context.pipelines.at(-1);
    if (!pipeline) throw new Error('The audit was not planned.');
    const { id, packets } = pipeline.context;
    const replaced = context.pipelines
      .filter((old) => old.context.supersededBy === id)
      .map((old) => old.context.id);
    const planned = `Planned ${id} with ${plural(packets.length, 'packet')}${replaced.length > 0 ? `, in place of ${listed(replaced)}` : ''}.`;
    if (dispatch)
      return answer(
        session,
        context.id,
        planned,
        await start(session, context.id, pipeline, packets, signal),
      );
    const offer = runsAuditors(session)
      ? `To have them run, call cybersyn_audit_update {pipelineId: "${id}", dispatch: true}. Or:`
      : '';
    return answer(
      session,
      context.id,
      `${planned} No subagent was started. ${offer}`.trim(),
      handOver(pipeline, packets),
    );
  },
});

export const auditUpdateTool = defineTool({
  name: 'cybersyn_audit_update',
  description:
    "Report a packet's run by another executor, with its real harnessRunId. Or, with dispatch and no report, have " +
    'planned packets run, or a failed one retried once. qualityScore alone scores a completed packet.',
  parameters: z.strictObject({
    ...target,
    pipelineId: z.optional(z.string()),
    packetId: z.optional(z.string()),
    ...z.partial(runReportSchema).shape,
    dispatch,
  }),
  isUsable: whenAWorkflow(({ pipelines }) => pipelines.length > 0),
  async run(
    { workflowId, expectedRevision, pipelineId, packetId, dispatch, status, ...report },
    session,
    signal,
  ) {
    const { context } = workflowOf(session, workflowId);
    const { pipeline, packets } = choose(session, context.id, pipelineId, packetId);
    if (dispatch) {
      const cause =
        refuseRevision(context, expectedRevision) ??
        refuseDispatch(pipeline, packets, status !== undefined || !!report.findings?.length);
      if (cause) throw new Refusal(cause);
      const startable = packets.filter(({ run }) => canStart(run));
      return answer(session, context.id, await start(session, context.id, pipeline, startable, signal));
    }
    await proposeChange(session, context.id, () => {
      const { qualityScore, findings = [] } = report;
      if (packetId && status)
        return { type: 'audit.reported', expectedRevision, packetId, report: { ...report, status } };
      if (packetId && qualityScore !== undefined && findings.length === 0)
        return { type: 'audit.scored', expectedRevision, packetId, qualityScore };
      throw new Refusal('Give a packetId with its status and harnessRunId, or else dispatch: true.');
    });
    return answer(session, context.id, current(session, context.id, pipeline));
  },
});

/** Has the host run packets, and says how that went. Where it cannot, they go to the agent. */
async function start(
  session: Session,
  workflowId: string,
  pipeline: Pipeline,
  packets: Packet[],
  signal?: AbortSignal,
): Promise<string> {
  if (!runsAuditors(session))
    return `Steersman cannot start subagents here, and started none.\n${handOver(pipeline, packets)}`;
  await session.transact((record) => {
    const { context } = workflowOf(session, workflowId);
    // Another call may have started some since they were chosen.
    const packetIds = packets
      .flatMap(({ id }) => findPacket(context, id)?.packet ?? [])
      .filter(({ run }) => canStart(run))
      .map(({ id }) => id);
    if (packetIds.length > 0) record({ type: 'audit.dispatched', workflowId, packetIds });
  });
  await settle(session, signal);
  return current(session, workflowId, pipeline);
}

function handOver({ context: { brief } }: Pipeline, packets: Packet[]): string {
  const rendered = packets.map(
    ({ id, role }) => `<packet id="${id}">\n${renderPacket(brief, role)}\n</packet>`,
  );
  return [HAND_OVER, ...rendered].join('\n');
}

const current = (session: Session, workflowId: string, pipeline: Pipeline) =>
  describePipeline(findPipeline(workflowOf(session, workflowId).context, pipeline.context.id) ?? pipeline);

/** The packets that a call names. With no name, those of the latest pipeline. */
function choose(session: Session, workflowId: string, pipelineId?: string, packetId?: string) {
  const { context } = workflowOf(session, workflowId);
  const implied = packetId ? findPacket(context, packetId)?.pipeline : undefined;
  const pipeline = pipelineId ? findPipeline(context, pipelineId) : (implied ?? context.pipelines.at(-1));
  if (!pipeline)
    throw new Refusal(
      unknownId(
        'pipeline',
        pipelineId ?? '',
        context.pipelines.map((known) => known.context),
      ),
    );
  const packets = pipeline.context.packets.filter(({ id }) => !packetId || id === packetId);
  if (packets.length === 0) throw new Refusal(unknownId('packet', packetId ?? '', pipeline.context.packets));
  return { pipeline, packets };
}

function refuseDispatch(
  { context: { id, stale, supersededBy } }: Pipeline,
  packets: Packet[],
  hasReport: boolean,
): string | undefined {
  if (hasReport) return 'dispatch starts a run, and a status reports one. Send one or the other.';
  if (supersededBy) return `Pipeline "${id}" was superseded. Dispatch "${supersededBy}".`;
  if (stale) return `Pipeline "${id}" is stale. Plan an audit that supersedes it.`;
  if (packets.some(({ run }) => canStart(run))) return undefined;
  const states = packets.map(
    (packet) => `${packet.id} is ${packet.run.value} at attempt ${packet.run.context.attempt}`,
  );
  return `There is nothing to run: ${states.join(', ')}. A packet has one retry; after that, plan an audit that supersedes "${id}".`;
}
