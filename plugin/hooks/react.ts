import { resolve } from 'node:path';
import type { Session } from '../../actors/session/session.ts';
import type { CallRequest } from '../../machines/calls/call.ts';
import { STOP_REFUSED, stopRefusal } from '../../machines/notices.ts';
import { fields, type HookEvent, type Reply, text } from './adapter.ts';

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
    case 'calling': {
      const earlier = event.unreported && (await react(session, { type: 'called', ...event.unreported }));
      const { objection, notice } = await judge(session, placed(event.call, session));
      return { objection, notice: [earlier?.notice, notice].filter(Boolean).join('\n') };
    }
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

/** A call made from a folder other than the workspace's root. A command that first goes back to the root runs there. */
function placed(call: CallRequest, { info: { workspace } }: Session): CallRequest {
  const { cwd = workspace, paths } = call;
  if (cwd === workspace) return call;
  if (paths) return { ...call, paths: paths.map((path) => resolve(cwd, path)) };
  const command = text(fields(call.args).command);
  const returns = ['', "'", '"'].some((quote) => command?.startsWith(`cd ${quote}${workspace}${quote} && `));
  return returns ? { ...call, cwd: workspace } : call;
}
