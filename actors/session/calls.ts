import { type CallRequest, describeCall, resolveRequest, type ToolCall } from '../../machines/calls/call.ts';
import { type CallResult, describeResult } from '../../machines/calls/outcome.ts';
import { stricter, type Verdict } from '../../machines/verdict.ts';
import { observeAfterCall, observeBeforeCall } from '../effects/agent-runs.ts';
import { mayBeCited, observeCitableRun } from '../effects/cited-runs.ts';
import { guardCall } from '../guard/in-session.ts';
import { judgeCall, ruling } from '../supervisor/verdicts.ts';
import { isOwnTool } from '../tools/tools.ts';
import { noteAfterCall, noteBeforeCall } from '../workspace/observe.ts';
import type { Session } from './session.ts';

/** Judges a call, journals the verdict, and makes ready for a call that will run. */
export async function admitCall(
  session: Session,
  request: CallRequest,
  extra?: Partial<ToolCall>,
  signal?: AbortSignal,
): Promise<Verdict> {
  const described = describe(session, request);
  const call = await guardCall(session, request, extra ? { ...described, ...extra } : described, signal);
  const verdict = await judge(session, call);
  if (verdict.decision === 'deny') return verdict;
  for (const [supervising, seen] of lineage(session, call)) await observeBeforeCall(supervising, seen);
  await noteBeforeCall(session, call);
  return verdict;
}

/** Journals a call's result, in the session and, if it could change things, in those that delegated to it. */
export async function finishCall(session: Session, request: CallRequest, result: CallResult): Promise<void> {
  const call = describe(session, request);
  const outcome = describeResult(result, session.info.settings.outputCapChars, call.shell?.exitIsAnswer);
  await noteAfterCall(session, call);
  for (const [supervising, seen] of lineage(session, call)) {
    await supervising.record({ type: 'call.finished', call: seen, outcome });
    await observeAfterCall(supervising, seen, result, outcome);
    if (mayBeCited(supervising, seen)) await observeCitableRun(supervising, seen);
  }
}

/** The verdict when judging itself broke. Only strict mode then refuses a change. */
export function unjudged(session: Session, request: CallRequest): Verdict {
  const mayChange =
    !isOwnTool(session.info.settings, request.tool) && resolveRequest(request).kind !== 'read';
  const reason = 'Steersman could not judge this call.';
  const refusal = mayChange && session.info.settings.mode === 'strict' && refuseForFault(session, reason);
  return refusal || ruling(session.supervisor, { decision: 'allow', reason });
}

/** A call's result usually comes next, and then it is not described again. */
const latest = new WeakMap<Session, { request: CallRequest; call: ToolCall }>();

function describe(session: Session, request: CallRequest): ToolCall {
  const known = latest.get(session);
  if (known?.request === request) return known.call;
  const own = isOwnTool(session.info.settings, request.tool);
  const call = session.recorder.masker.mask(
    describeCall(own ? { ...request, kind: 'own' } : request, session.info.workspace),
  );
  latest.set(session, { request, call });
  return call;
}

async function judge(session: Session, call: ToolCall): Promise<Verdict> {
  const { parent, info } = session;
  const parents =
    parent && (call.changes || call.kind === 'delegate')
      ? await judge(parent, delegated(session, call))
      : undefined;
  return session.transact((record) => {
    const elsewhere = parents?.decision === 'deny' ? [parents] : [];
    const judged = judgeCall(session.supervisor, call, elsewhere);
    const fault = call.changes && info.settings.mode === 'strict' && session.fault;
    const verdict = fault ? stricter(judged, refuseForFault(session, fault)) : judged;
    record({ type: 'call.judged', call, verdict });
    return verdict;
  });
}

const refuseForFault = (session: Session, fault: string) =>
  ruling(session.supervisor, {
    decision: 'deny',
    reason: `${fault} Strict mode allows no change that it cannot supervise and record. You can still read. Tell the user, and stop.`,
  });

const delegated = (session: Session, call: ToolCall): ToolCall => ({
  ...call,
  subagent: call.subagent ?? session.info.id,
});

/** The session with its call, then each ancestor that must know of it. */
function lineage(session: Session, call: ToolCall): [Session, ToolCall][] {
  const above = session.parent && call.changes ? lineage(session.parent, delegated(session, call)) : [];
  return [[session, call], ...above];
}
