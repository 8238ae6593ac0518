import * as z from 'zod/mini';
import {
  type ChallengeFinished,
  type ChallengeRequest,
  challengeAnswerSchema,
} from '../../machines/falsification/challenge.ts';
import { parseInput } from '../../machines/settings/parse.ts';
import type { Runner } from './runner.ts';

/** Starts the challenger, for a bounded time. However it fails, the result says why, and the loop goes on. */
export const challengeRunner: Runner<ChallengeRequest> = {
  async run({ prompt }, { host, info }, lapsed) {
    const finished: ChallengeFinished = { type: 'challenge.finished', hypotheses: [] };
    if (!host.runSubagent) return { ...finished, problem: `${host.name} starts no subagents for Steersman.` };
    const timeout = new AbortController();
    const timer = setTimeout(() => timeout.abort(), info.settings.challengerTimeoutMs);
    try {
      const { answer, stopReason, ...run } = await host.runSubagent({
        prompt,
        label: 'Steersman challenger',
        signal: AbortSignal.any([lapsed, timeout.signal]),
        outputSchema: z.toJSONSchema(challengeAnswerSchema),
      });
      Object.assign(finished, run);
      if (answer !== undefined)
        return { ...finished, ...parseInput(challengeAnswerSchema, answer, 'answer') };
      return {
        ...finished,
        problem: timeout.signal.aborted ? 'It ran out of time.' : `It gave no answer (${stopReason}).`,
      };
    } catch (error) {
      return { ...finished, problem: (error as Error).message };
    } finally {
      clearTimeout(timer);
    }
  },
};
