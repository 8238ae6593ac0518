import { falsification } from '../../machines/falsification/concern.ts';
import type { QuestionRequest } from '../../machines/falsification/events.ts';
import { decisionEvent, type HumanDecision } from '../session/decisions.ts';
import type { Runner } from './runner.ts';

const OPTIONS = new Map<string, HumanDecision>([
  ['Resume', 'resume'],
  ['Disarm', 'disarm'],
]);

/** Puts an exhausted frontier to the human. */
export const questionRunner: Runner<QuestionRequest> = {
  async run({ question }, session, signal) {
    const { host, info } = session;
    const mayAsk = info.settings.mode !== 'observe';
    const answer = mayAsk
      ? await host.askHuman?.({ question, options: [...OPTIONS.keys()], signal })
      : undefined;
    const decision = OPTIONS.get(answer ?? '');
    const decided = decision && decisionEvent(session.view(falsification), decision, 'question');
    if (decided) return decided;
    if (info.settings.mode === 'strict')
      host.warn?.(`${question} Run "steersman resume ${info.id}" or "steersman disarm ${info.id}".`);
    return {
      type: 'human.unavailable',
      reason: answer ? 'The answer was neither option.' : 'There is nobody to ask.',
    };
  },
};
