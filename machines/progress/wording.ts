import { excerpt } from '../text/clip.ts';
import { failingFor, NOTICE_ROUNDS, type ProgressContext, type Repeat } from './context.ts';
import { POLL_BUDGET } from './memory.ts';

const FACTS: Record<Repeat['as'], string> = {
  result: 'gave the same result',
  failure: 'met the same failure',
  refusal: 'met the same refusal',
  edit: 'made the same edit',
};

/** Why this is a stall, in a sentence. */
export function evidence(context: ProgressContext): string {
  const failure = failingFor(context, NOTICE_ROUNDS);
  if (failure)
    return `\`${excerpt(failure.command)}\` has failed the same way through ${failure.rounds} rounds of edits.`;
  return `${context.repeats.map(({ name, as, times }) => `\`${name}\` ${FACTS[as]} ${times} times`).join('; ')}.`;
}

export function stalled(context: ProgressContext): string {
  const advice =
    context.memory.polls >= POLL_BUDGET
      ? 'Check that what you wait for is still running, or tell the user.'
      : 'Find out something that you do not know yet, try another approach, or tell the user what blocks you.';
  return `The latest steps brought nothing new: ${evidence(context)} ${advice}`;
}

export const refused = (context: ProgressContext) =>
  `This call did not run, because it repeats one that brought nothing new: ${evidence(context)} Any other call will run. Try another approach, or tell the user what blocks you.`;

export const ended = (context: ProgressContext) =>
  `The turn is ended, because the same calls went on after a notice and ${context.refusals} refusals: ${evidence(context)} A message from the user starts afresh.`;

export const FAILURE_ENDED = 'the failure that armed it has ended.';
export const USER_SPOKE = 'the user has sent a new message.';
