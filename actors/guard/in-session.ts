import { type CallRequest, resolveRequest, type ToolCall } from '../../machines/calls/call.ts';
import { type Approval, type GuardFacts, opinionOn, userFindings } from '../../machines/guard/findings.ts';
import { guard } from '../../machines/guard/machine.ts';
import type { Session } from '../session/session.ts';
import { judgeCall } from '../supervisor/verdicts.ts';
import { historyOf } from '../workspace/checkpoints.ts';
import { ownBlobs, ownWork } from '../workspace/ownership.ts';

let examiner: typeof import('./examine.ts') | undefined;

/** The call with what the guard's verdict rests on: what it would lose, and what the user said to that. */
export async function guardCall(
  session: Session,
  request: CallRequest,
  bare: ToolCall,
  signal?: AbortSignal,
): Promise<ToolCall> {
  if (!session.supervisor.find(guard) || bare.kind === 'own') return bare;
  const facts = await gather(session, request, bare);
  if (!facts) return bare;
  const call = { ...bare, ...session.recorder.masker.mask(facts) };
  const opinion = opinionOn(call);
  // Nobody is asked about a call that another machine refuses, or in observe mode.
  if (opinion?.decision !== 'ask' || judgeCall(session.supervisor, call).decision !== 'ask') return call;
  if (session.host.asksUser && !call.experiment) return call;
  return { ...call, approval: await approvalOf(session, call, opinion, signal) };
}

async function gather(
  session: Session,
  request: CallRequest,
  call: ToolCall,
): Promise<GuardFacts | undefined> {
  const { workspace, settings } = session.info;
  if (!call.changes) {
    if (settings.feedforward.length === 0) return undefined;
    const findings = userFindings(settings.feedforward, { ...resolveRequest(request), tool: request.tool });
    return findings.length > 0 ? { findings } : undefined;
  }
  // Most calls only read, and a hook process should not load the rules for those.
  examiner ??= await import('./examine.ts');
  return examiner.examineCall(request, settings.feedforward, {
    workspace,
    stateDir: session.stateDir,
    ownWork: (paths) => ownWork(session, paths),
    ownBlobs: (blobs) => ownBlobs(session, blobs),
    beganAt: () => historyOf(session).checkpoints()[0]?.at,
  });
}

async function approvalOf(
  session: Session,
  call: ToolCall,
  { rule, reason }: { rule?: string; reason: string },
  signal?: AbortSignal,
): Promise<Approval> {
  const { host } = session;
  if (!host.approve) return 'unavailable';
  await session.record({ type: 'approval.requested', callId: call.id, rule, reason });
  const question = (call.findings ?? [])
    .flatMap(({ action, text }) => (action === 'ask' ? text : []))
    .join(' ');
  return host.approve({ call, reason: question, signal }).catch(() => 'unavailable');
}
