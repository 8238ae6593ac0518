import type { AnyMachineSnapshot } from 'xstate';
import type { ToolCall } from '../../machines/calls/call.ts';
import type { Concern } from '../../machines/concern.ts';
import type { EventBody } from '../../machines/events.ts';
import { stateName } from '../../machines/state.ts';
import { mayRefuseStop, stop } from '../../machines/stop/machine.ts';
import { type Opinion, stricter, type Verdict } from '../../machines/verdict.ts';
import type { Supervisor } from './supervisor.ts';

/** The strictest of the machines' verdicts on a call, and of those from `elsewhere`. */
export function judgeCall(supervisor: Supervisor, call: ToolCall, elsewhere: Verdict[] = []): Verdict {
  const verdicts = supervisor.ask((concern, snapshot) => {
    if (call.subagent && !concern.governsSubagents) return undefined;
    const opinion = concern.verdict?.(snapshot, call);
    return opinion && signed(opinion, concern, snapshot);
  });
  const [first = unopposed(supervisor), ...others] = verdicts.concat(elsewhere);
  return enforced(supervisor, others.reduce(stricter, first));
}

/** Refuses a stop while a machine objects and refusals are left. After that the turn ends, marked unverified. */
export function judgeStop(supervisor: Supervisor): Extract<EventBody, { type: 'stop.judged' }> {
  const objections = supervisor.ask((concern, snapshot) => {
    const reason = concern.objection?.(snapshot);
    return reason === undefined ? undefined : signed({ decision: 'deny', reason }, concern, snapshot);
  });
  const [first] = objections;
  if (!first) return { type: 'stop.judged', verdict: unopposed(supervisor) };

  const reason = objections.map((objection) => objection.reason).join('\n');
  const bound = supervisor.find(stop);
  const verdict: Verdict =
    bound && mayRefuseStop(bound)
      ? enforced(supervisor, { ...first, reason })
      : { ...first, decision: 'allow', reason: `No more stops are refused in this turn. ${reason}` };
  return { type: 'stop.judged', verdict, ...(verdict.decision === 'allow' && { unverified: reason }) };
}

const signed = (
  { decision, reason, rule, endsTurn }: Opinion,
  { id }: Concern,
  { value }: AnyMachineSnapshot,
): Verdict => ({
  decision,
  reason,
  rule,
  endsTurn,
  machine: id,
  state: stateName(value),
});

/** A verdict in the supervisor's own name. */
export const ruling = (supervisor: Supervisor, opinion: Opinion): Verdict => ({
  ...opinion,
  machine: 'supervisor',
  state: stateName(supervisor.actor.getSnapshot().value),
});

const unopposed = (supervisor: Supervisor) =>
  ruling(supervisor, { decision: 'allow', reason: 'No machine objects.' });

function enforced(supervisor: Supervisor, verdict: Verdict): Verdict {
  if (verdict.decision === 'allow' || supervisor.context.session.settings.mode !== 'observe') return verdict;
  const { endsTurn: _, ...recorded } = verdict;
  return { ...recorded, decision: 'allow', withheld: verdict.decision };
}
