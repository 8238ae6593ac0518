import { percent, plural } from '../../quantities.ts';
import { STRICTER_EDIT_STEPS } from '../session/learned.ts';
import { ALPHA } from '../statistics.ts';
import type { Change } from './change.ts';
import type { Proposals } from './ledger.ts';
import { hitsAmong, PROPOSAL_DECISIONS, type ProposalSnapshot } from './machine.ts';
import type { Prediction } from './prediction.ts';

export type Proposal = ReturnType<typeof describeProposal>;

/** A proposal as a person needs it to decide, the same in the terminal and in the inspector. */
export function describeProposal(project: string, { value, context }: ProposalSnapshot, all: Proposals) {
  const { id, change, evidence, prediction, samples, madeAt, decided } = context;
  const open = {
    approve: value.standing !== 'approved' && value.standing !== 'lapsed',
    reject: value.standing === 'proposed',
    revert: value.standing === 'approved' && change.kind !== 'revert',
  };
  return {
    id,
    project,
    standing: value.standing,
    change,
    madeAt,
    decided,
    ...describeChange(change, all),
    evidence,
    prediction: prediction && {
      ...prediction,
      text: `In at least ${prediction.needed} of the next ${prediction.sessions} sessions ${OUTCOMES[change.kind]}.`,
      test: describeTest(prediction),
      status: value.claim,
      observed: { hits: hitsAmong(samples), of: samples.length },
    },
    /** What a person can do with it now. */
    decisions: PROPOSAL_DECISIONS.filter((decision) => open[decision]),
  };
}

/** `quoted` is text that a user or a model wrote, whole. */
function describeChange(
  change: Change,
  all: Proposals,
): {
  title: string;
  effect: string;
  quoted?: { label: string; text: string };
} {
  switch (change.kind) {
    case 'add-gate':
      return {
        title: `Add the gate "${change.gate.id}"`,
        quoted: { label: 'command', text: change.gate.command },
        effect:
          'A model wrote this command: read all of it. As a gate it must pass before a turn with edits ends, claims may name it, and an approved plan arms the loop with it.',
      };
    case 'stricter':
      return {
        title: `Run the gate "${change.gate.id}" on a stricter schedule`,
        quoted: { label: 'command', text: change.gate.command },
        effect: `It also runs after every ${STRICTER_EDIT_STEPS} steps with edits, and must pass before a turn with edits ends.`,
      };
    case 'milestone-only':
      return {
        title: `Make the gate "${change.gate.id}" milestone-only`,
        quoted: { label: 'command', text: change.gate.command },
        effect:
          'It must pass before a turn with edits ends, and no longer runs between edits. A claim can name it only while it fails, or if there is no other gate.',
      };
    case 'bandit':
      return {
        title: 'Let a bandit choose the strategy after a falsified claim',
        effect: `For each kind of claim it learns how many rivals to ask for, and which experiment to have run first: ${change.variants.join(', ')}.`,
      };
    case 'pattern':
      return {
        title: 'Warn of a failure pattern',
        quoted: { label: 'cause', text: change.rootCause },
        effect:
          'A model wrote this cause. A session of this project that makes a similar claim is shown it once, as data.',
      };
    case 'revert': {
      const target = all.get(change.proposal);
      const { title = '', quoted } = target ? describeChange(target.context.change, all) : {};
      return {
        title: `Revert: ${title}`,
        quoted,
        effect: `New sessions start without proposal ${change.proposal}.`,
      };
    }
  }
}

const OUTCOMES: Record<Change['kind'], string> = {
  'add-gate': 'that run it, it catches a failure when the agent wants to stop',
  stricter: 'in which it falls due, its first scheduled run catches a failure',
  'milestone-only': 'that run it, it does not fail when the agent wants to stop',
  bandit: 'with a falsified claim, the agent recovers with its next claim',
  pattern: 'that are shown it, the similar claim is falsified too',
  revert: '',
};

const describeTest = ({ against }: Prediction) =>
  typeof against === 'number'
    ? `One-sided exact binomial test against ${percent(against)}, at the ${ALPHA * 100}% level.`
    : `Fisher's one-sided exact test against ${against.hits} of ${against.of} earlier sessions, at the ${ALPHA * 100}% level.`;

/** How a prediction has fared. */
export function describeVerdict({
  status,
  observed,
  needed,
  sessions,
}: NonNullable<Proposal['prediction']>): string {
  const count = `${observed.hits} of ${plural(observed.of, 'session')}`;
  if (status === 'corroborated') return `Corroborated: it held in ${count}.`;
  if (status === 'falsified') return `Falsified: it held in ${count}, and needed ${needed} of ${sessions}.`;
  return `Open: so far it has held in ${count}.`;
}

/** What a decision that has just been made means. */
export function describeOutcome({ id, standing, change }: Proposal): string {
  if (standing === 'rejected') return `Proposal ${id} is rejected, and will not be made again.`;
  if (standing === 'approved' && change.kind !== 'revert')
    return `Proposal ${id} applies from the project's next new session on.`;
  return `Proposal ${change.kind === 'revert' ? change.proposal : id} is reverted. Sessions that have started keep it.`;
}
