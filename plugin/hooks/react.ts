import type { Session } from '../../actors/session/session.ts';
import type { CallRequest } from '../../machines/calls/call.ts';
import { STOP_REFUSED, stopRefusal } from '../../machines/notices.ts';
import type { HookEvent, Reply } from './adapter.ts';

/**
 * Tells the session what has happened, and gives its reply. No hook marks a request to the model, so a step starts
 * wherever one comes next: after a prompt, a result or a refusal.
 */
export async function react(session: Session, event: HookEvent): Promise<Reply> {
  switch (event.type) {
    case 'started':
      return {};
    case 'prompted':
      // Gemini CLI reports a refused stop as a prompt. Taking it for the user's would reset the count of refusals.
      if (event.text.includes(STOP_REFUSED)) return {};
      await session.userPrompted(event.text);
      return { notice: await session.beforeStep() };
    case 'calling':
      return judge(session, placed(event.call, session));
    case 'called':
      await session.afterCall(placed(event.call, session), event.result);
      if (event.approvedPlan !== undefined) await session.planApproved(event.approvedPlan);
      return { notice: await session.beforeStep() };
    case 'stopping':
      return judgeStop(session);
  }
}

async function judge(session: Session, call: CallRequest): Promise<Reply> {
  const { decision, reason, endsTurn } = await session.beforeCall(call);
  if (decision === 'allow' || call.kind === 'own') return {};
  if (decision === 'ask') return { objection: { reason, asks: true } };
  return { objection: { reason, endsTurn }, notice: await session.beforeStep() };
}

async function judgeStop(session: Session): Promise<Reply> {
  const { decision, reason } = await session.beforeStop();
  // A refusal that is not stored is not counted, and would be given again for ever.
  if (decision === 'allow' || session.recorder.trouble) {
    await session.turnEnded();
    return {};
  }
  const notice = await session.beforeStep();
  return { objection: { reason: [stopRefusal(reason), notice].filter(Boolean).join('\n') } };
}

/** A shell that has moved keeps its folder in some hosts. A command that first goes back to the root runs there. */
function placed(call: CallRequest, { info: { workspace } }: Session): CallRequest {
  const { command } = (call.args ?? {}) as { command?: unknown };
  if (call.cwd === undefined || call.cwd === workspace || typeof command !== 'string') return call;
  const returns = ['', "'", '"'].some((quote) => command.startsWith(`cd ${quote}${workspace}${quote} && `));
  return returns ? { ...call, cwd: workspace } : call;
}
