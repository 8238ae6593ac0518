import type { Concern } from '../concern.ts';
import { STALL_AT } from './context.ts';
import { isWork, progressMachine } from './machine.ts';
import * as say from './wording.ts';

export const progress: Concern<typeof progressMachine> = {
  id: 'progress',
  version: 1,
  machine: progressMachine,
  ignores: (event) => event.type === 'call.judged' && event.verdict.decision !== 'deny',
  verdict({ value: { ladder }, context }, call) {
    if (ladder === 'flowing' || ladder.stalled === 'noticed') return undefined;
    if (!isWork(call) || !context.spent.includes(call.digest)) return undefined;
    return ladder.stalled === 'refusing'
      ? { decision: 'deny', rule: 'repeat', reason: say.refused(context) }
      : { decision: 'deny', rule: 'repeat', reason: say.ended(context), endsTurn: true };
  },
  followUp({ value, context: { gate, release = '' } }) {
    if (value.loop === 'disarming') return { type: 'loop.disarmed', by: 'steersman', reason: release };
    if (value.loop !== 'arming' || !gate) return undefined;
    const { canonical: _canonical, writers: _writers, ...plain } = gate;
    return { type: 'loop.armed', by: 'stall', gates: [plain] };
  },
  report: ({ value, context }) =>
    value.ladder === 'flowing'
      ? `No stall: the staleness is ${context.staleness} of ${STALL_AT}.`
      : `Stalled: ${say.evidence(context)}`,
};
