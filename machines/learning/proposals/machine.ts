import { and, assign, not, type SnapshotFrom, setup, stateIn } from 'xstate';
import type { Finding } from './mining.ts';

export const PROPOSAL_DECISIONS = ['approve', 'reject', 'revert'] as const;
export type ProposalDecision = (typeof PROPOSAL_DECISIONS)[number];

/** A later session, and whether it bore the prediction out. */
export interface Sample {
  session: string;
  hit: boolean;
}

/** An entry of a project's ledger. Only a person's decision has a `via`, which says how it came. */
export type ProposalEvent = { id: string; at: number } & (
  | ({ type: 'proposal.made' } & Finding)
  | { type: 'proposal.lapsed' }
  | { type: 'proposal.approved' | 'proposal.rejected' | 'proposal.reverted'; via: string }
  | { type: 'proposal.tested'; samples: Sample[] }
);

export interface ProposalContext extends Finding {
  id: string;
  madeAt: number;
  decided?: { at: number; via: string };
  samples: Sample[];
}

export const hitsAmong = (samples: Sample[]) => samples.filter(({ hit }) => hit).length;

const approval = { guard: 'byPerson', target: 'approved', actions: 'noteDecision' } as const;

/**
 * One proposal. Only a person moves it into force or out of it. Once approved it is a claim, which later sessions
 * corroborate or falsify, once and for good. A proposal to revert predicts nothing, so this goes one level deep.
 */
export const proposalMachine = setup({
  types: { context: {} as ProposalContext, events: {} as ProposalEvent, input: {} as ProposalContext },
  guards: {
    byPerson: ({ event }) => 'via' in event && !!event.via,
    isRevert: ({ context }) => context.change.kind === 'revert',
    predicts: ({ context }) => context.prediction !== undefined,
    hasEnoughHits: ({ context: { samples, prediction } }) =>
      !!prediction && hitsAmong(samples) >= prediction.needed,
    hasTooManyMisses: ({ context: { samples, prediction } }) =>
      !!prediction && samples.length - hitsAmong(samples) > prediction.sessions - prediction.needed,
  },
  actions: {
    renew: assign(({ event }) =>
      event.type === 'proposal.made'
        ? { evidence: event.evidence, prediction: event.prediction, madeAt: event.at }
        : {},
    ),
    noteDecision: assign(({ event }) =>
      'via' in event ? { decided: { at: event.at, via: event.via } } : {},
    ),
    addSamples: assign(({ context: { samples, prediction }, event }) => {
      if (event.type !== 'proposal.tested') return {};
      const all = [...samples, ...event.samples];
      const isFirst = ({ session }: Sample, index: number) =>
        all.findIndex((sample) => sample.session === session) === index;
      return { samples: all.filter(isFirst).slice(0, prediction?.sessions) };
    }),
  },
}).createMachine({
  id: 'proposal',
  context: ({ input }) => input,
  type: 'parallel',
  states: {
    standing: {
      initial: 'proposed',
      states: {
        proposed: {
          on: {
            'proposal.approved': approval,
            'proposal.rejected': { guard: 'byPerson', target: 'rejected', actions: 'noteDecision' },
            'proposal.lapsed': 'lapsed',
          },
        },
        approved: {
          id: 'approved',
          on: {
            'proposal.reverted': {
              guard: and(['byPerson', not('isRevert')]),
              target: 'reverted',
              actions: 'noteDecision',
            },
          },
        },
        rejected: { on: { 'proposal.approved': approval } },
        reverted: { on: { 'proposal.approved': approval } },
        lapsed: { on: { 'proposal.made': { target: 'proposed', actions: 'renew' } } },
      },
    },
    claim: {
      initial: 'untested',
      states: {
        untested: { always: { guard: and(['predicts', stateIn('#approved')]), target: 'open' } },
        open: {
          always: [
            { guard: 'hasEnoughHits', target: 'corroborated' },
            { guard: 'hasTooManyMisses', target: 'falsified' },
          ],
          on: { 'proposal.tested': { actions: 'addSamples' } },
        },
        corroborated: {},
        falsified: {},
      },
    },
  },
});

export type ProposalSnapshot = SnapshotFrom<typeof proposalMachine>;
