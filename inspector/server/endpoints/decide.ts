import * as z from 'zod/mini';
import { HUMAN_DECISIONS } from '../../../actors/session/decisions.ts';
import { action } from '../endpoint.ts';

/** Arms, resumes or disarms a session's loop, and gives where it then stands. */
export const decide = action({
  input: z.object({ session: z.string(), decision: z.enum(HUMAN_DECISIONS) }),
  run: ({ session, decision }, inspection) =>
    inspection.withSession(session, (joined) => joined.decide(decision, inspection.via)),
});
