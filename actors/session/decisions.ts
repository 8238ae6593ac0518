import type { EventBody } from '../../machines/events.ts';
import { falsification, isArmed } from '../../machines/falsification/concern.ts';
import type { LoopSnapshot } from '../../machines/falsification/machine.ts';
import type { Recorder } from '../journal/recorder.ts';

export const HUMAN_DECISIONS = ['arm', 'resume', 'disarm'] as const;
export type HumanDecision = (typeof HUMAN_DECISIONS)[number];

/** Journals a person's decision, and gives where the loop then stands. A running session sees it at its next event. */
export async function decide(recorder: Recorder, decision: HumanDecision, via: string): Promise<string> {
  await recorder.catchUp();
  return recorder.transact((record) => {
    const loop = () => recorder.supervisor.view(falsification);
    const event = decisionEvent(loop(), decision, via);
    if (event) record(event);
    return falsification.report(loop());
  });
}

/** The event for a decision, or none if the loop is that way already. */
export function decisionEvent(
  loop: LoopSnapshot,
  decision: HumanDecision,
  via: string,
): EventBody | undefined {
  const { registry } = loop.context;
  switch (decision) {
    case 'arm':
      if (isArmed(loop)) return undefined;
      if (registry.length === 0)
        throw new Error('The loop cannot be armed: this session began with no gate in gateRegistry.');
      return { type: 'loop.armed', by: 'human', gates: registry, via };
    case 'resume':
      if (!loop.matches({ armed: 'exhausted' }))
        throw new Error(`There is nothing to resume. ${falsification.report(loop)}`);
      return { type: 'loop.resumed', via };
    case 'disarm':
      return isArmed(loop)
        ? { type: 'loop.disarmed', by: 'human', reason: 'the user decided so.', via }
        : undefined;
  }
}
