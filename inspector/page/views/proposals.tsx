import type { ProposalDecision } from '../../../machines/learning/proposals/machine.ts';
import { describeVerdict, type Proposal } from '../../../machines/learning/proposals/wording.ts';
import { plural } from '../../../machines/quantities.ts';
import { useAsk } from '../data/hooks.ts';
import { ActionButton } from '../kit/action-button.tsx';
import { Badge, type Tone } from '../kit/badge.tsx';
import { dateAndTime } from '../kit/format.ts';
import { Empty, Loaded } from '../kit/states.tsx';
import type { View } from '../view.ts';

export const proposals: View = {
  id: 'proposals',
  title: 'Proposals',
  Component: Proposals,
  acrossSessions: true,
};

const LABELS: Record<ProposalDecision, string> = { approve: 'Approve', reject: 'Reject', revert: 'Revert' };
const TONES: Record<string, Tone> = {
  proposed: 'info',
  approved: 'accent',
  corroborated: 'good',
  falsified: 'bad',
};

function Proposals() {
  return (
    <Loaded query={useAsk('proposals', {}, { everyMs: 10_000 })}>
      {({ proposals, damaged }) =>
        proposals.length + damaged.length === 0 ? (
          <Empty title="No proposals yet">
            One appears when a project’s sessions support a change, such as a check that agents ran in five of
            them.
          </Empty>
        ) : (
          <div className="view">
            <header>
              <h2>Proposals</h2>
              <p className="faint grow">
                Nothing changes until you approve it, and then only for new sessions.
              </p>
            </header>
            {damaged.map((problem) => (
              <p key={problem} className="banner" role="alert" data-tone="bad">
                {problem}
              </p>
            ))}
            {/* By age, so that no card moves under the pointer when another is decided. */}
            {proposals
              .toSorted(
                (a, b) => b.madeAt - a.madeAt || a.title.localeCompare(b.title) || a.id.localeCompare(b.id),
              )
              .map((proposal) => (
                <Card key={proposal.id} proposal={proposal} />
              ))}
          </div>
        )
      }
    </Loaded>
  );
}

function Card({ proposal }: { proposal: Proposal }) {
  const { id, title, standing, project, quoted, effect, evidence, prediction, decided, decisions } = proposal;
  const isTested = prediction && prediction.status !== 'untested';
  return (
    <article className="card proposal" aria-label={title}>
      <header>
        <h2>{title}</h2>
        <Badge tone={TONES[standing]} title={decided && `${dateAndTime(decided.at)}, via ${decided.via}`}>
          {standing}
        </Badge>
        {isTested && prediction.status !== 'open' && (
          <Badge tone={TONES[prediction.status]}>{prediction.status}</Badge>
        )}
        <code className="faint grow">{id}</code>
        {decisions.map((decision) => (
          <ActionButton
            key={decision}
            action="decideProposal"
            input={{ id, decision }}
            primary={decision === 'approve' && standing === 'proposed'}
          >
            {LABELS[decision]}
          </ActionButton>
        ))}
      </header>
      <dl className="facts">
        <dt>Project</dt>
        <dd>{project}</dd>
        {quoted && (
          <>
            <dt>{quoted.label}</dt>
            <dd>
              <pre className="output">{quoted.text}</pre>
            </dd>
          </>
        )}
        <dt>Effect</dt>
        <dd>{effect}</dd>
        <dt>Evidence</dt>
        <dd>
          {evidence} <span className="faint">As of {dateAndTime(proposal.madeAt)}.</span>
        </dd>
        {prediction && (
          <>
            <dt>Prediction</dt>
            <dd>{prediction.text}</dd>
            <dt>Test</dt>
            <dd>{prediction.test}</dd>
          </>
        )}
        {isTested && (
          <>
            <dt>Result</dt>
            <dd>
              <Samples prediction={prediction} /> {describeVerdict(prediction)}
            </dd>
          </>
        )}
      </dl>
    </article>
  );
}

/** The whole sample as a bar: hits from the left, misses from the right, and the line that either must cross. */
function Samples({
  prediction: { observed, needed, sessions },
}: {
  prediction: NonNullable<Proposal['prediction']>;
}) {
  const misses = observed.of - observed.hits;
  return (
    <svg className="samples" viewBox={`0 0 ${sessions} 1`} preserveAspectRatio="none" role="img">
      <title>{`${plural(observed.hits, 'hit')} and ${plural(misses, 'miss', 'misses')}; ${needed} hits of ${sessions} are needed`}</title>
      <rect width={sessions} height={1} />
      <rect data-tone="good" width={observed.hits} height={1} />
      <rect data-tone="bad" x={sessions - misses} width={misses} height={1} />
      <line x1={needed} x2={needed} y1={-0.3} y2={1.3} />
    </svg>
  );
}
