import { initialTransition, transition } from 'xstate';
import { projectInsights } from '../insights/insights.ts';
import { resembles } from '../insights/patterns.ts';
import type { SessionTally } from '../tally/tally.ts';
import { type Change, isListed } from './change.ts';
import {
  hitsAmong,
  type ProposalDecision,
  type ProposalEvent,
  type ProposalSnapshot,
  proposalMachine,
} from './machine.ts';
import { type Finding, mine } from './mining.ts';
import { sampleOf } from './prediction.ts';

/** A project's proposals by id: a fold of its ledger. */
export type Proposals = Map<string, ProposalSnapshot>;

/** Folds an event in. A change that is not on the list of what may change never becomes a proposal. */
export function foldProposal(proposals: Proposals, event: ProposalEvent): void {
  const known = proposals.get(event.id);
  if (known) proposals.set(event.id, transition(proposalMachine, known, event)[0]);
  else if (event.type === 'proposal.made' && isListed(event.change)) {
    const { id, at, change, evidence } = event;
    const prediction = change.kind === 'revert' ? undefined : event.prediction;
    const input = { id, change, evidence, prediction, madeAt: at, samples: [] };
    proposals.set(id, initialTransition(proposalMachine, input)[0]);
  }
}

/** The changes that a person has approved, and not reverted. */
export const inForce = (proposals: Proposals) =>
  [...proposals.values()]
    .filter(({ value, context }) => value.standing === 'approved' && context.change.kind !== 'revert')
    .map(({ context }) => context);

export interface Review {
  project: string;
  /** The project's sessions, latest first. */
  sessions: SessionTally[];
  at: number;
  /** The id for a new proposal. */
  idOf(change: Change): string;
}

/** What the sessions add to the ledger: samples, new proposals and lapses. It is never a decision. */
export function review(before: Proposals, { project, sessions, at, idOf }: Review): ProposalEvent[] {
  const proposals = new Map(before);
  const events: ProposalEvent[] = [];
  const record = (event: ProposalEvent) => {
    events.push(event);
    foldProposal(proposals, event);
  };

  for (const [id, proposal] of before) {
    const samples = newSamples(proposal, sessions);
    if (samples.length > 0) record({ type: 'proposal.tested', id, at, samples });
  }

  const supported = new Set<string>();
  for (const finding of [...mine(projectInsights(project, sessions), sessions), ...reverts(proposals)]) {
    const id = samePattern(proposals, finding.change) ?? idOf(finding.change);
    supported.add(id);
    const standing = proposals.get(id)?.value.standing ?? 'lapsed';
    if (standing === 'lapsed') record({ type: 'proposal.made', id, at, ...finding });
  }
  for (const [id, { value }] of before)
    if (value.standing === 'proposed' && !supported.has(id)) record({ type: 'proposal.lapsed', id, at });
  return events;
}

const DECISION_EVENTS = {
  approve: 'proposal.approved',
  reject: 'proposal.rejected',
  revert: 'proposal.reverted',
} as const;

/** The events of a person's decision. Throws, with the cause, when it does not apply. */
export function decisionEvents(
  proposals: Proposals,
  { id, decision, via, at }: { id: string; decision: ProposalDecision; via: string; at: number },
): ProposalEvent[] {
  const proposal = proposals.get(id);
  const event = { type: DECISION_EVENTS[decision], id, at, via };
  if (!proposal?.can(event)) {
    const standing = proposal?.value.standing;
    const hint = standing === 'lapsed' ? ': the sessions no longer support it' : '';
    throw new Error(`Cannot ${decision} proposal ${id}, which is ${standing}${hint}.`);
  }
  const { change } = proposal.context;
  const reverts = change.kind === 'revert' && decision === 'approve';
  return reverts ? [event, { type: 'proposal.reverted', id: change.proposal, at, via }] : [event];
}

function newSamples({ value, context }: ProposalSnapshot, sessions: SessionTally[]) {
  if (value.claim !== 'open' || !context.prediction) return [];
  const counted = new Set(context.samples.map(({ session }) => session));
  return sessions
    .flatMap(({ id: session, tally }) => {
      const hit = counted.has(session) ? undefined : sampleOf(context.id, context.change, tally);
      return hit === undefined ? [] : [{ session, hit, startedAt: tally.startedAt }];
    })
    .sort((a, b) => a.startedAt - b.startedAt)
    .slice(0, context.prediction.sessions - counted.size)
    .map(({ session, hit }) => ({ session, hit }));
}

function reverts(proposals: Proposals): Finding[] {
  return [...proposals.values()]
    .filter(({ value }) => value.standing === 'approved' && value.claim === 'falsified')
    .map(({ context: { id, samples, prediction } }) => ({
      change: { kind: 'revert', proposal: id },
      evidence: `Its prediction needed ${prediction?.needed} of ${prediction?.sessions} sessions. With ${hitsAmong(samples)} of ${samples.length}, it is falsified.`,
    }));
}

/** A pattern's commonest wording and its count drift, and it must not be proposed again for that. */
function samePattern(proposals: Proposals, change: Change): string | undefined {
  if (change.kind !== 'pattern') return undefined;
  return [...proposals.values()].find(
    ({ context }) =>
      context.change.kind === 'pattern' && resembles(context.change.rootCause, change.rootCause),
  )?.context.id;
}
