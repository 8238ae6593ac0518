import * as z from 'zod/mini';
import { readInsights } from '../../../actors/learning/insights.ts';
import * as ledgers from '../../../actors/learning/proposals.ts';
import { PROPOSAL_DECISIONS } from '../../../machines/learning/proposals/machine.ts';
import { describeOutcome } from '../../../machines/learning/proposals/wording.ts';
import { action, query } from '../endpoint.ts';

export const insights = query({ input: z.object({}), run: (_, { store }) => readInsights(store) });

/** It journals what the sessions show, which needs no token: only a decision changes what a session does. */
export const proposals = query({
  input: z.object({}),
  run: (_, { store }) => ledgers.reviewProposals(store),
});

export const decideProposal = action({
  input: z.object({ id: z.string(), decision: z.enum(PROPOSAL_DECISIONS) }),
  run: async ({ id, decision }, { store, via }) =>
    describeOutcome(await ledgers.decideProposal(store, id, decision, via)),
});
