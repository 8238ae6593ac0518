import { RefreshCw, ShieldCheck, ShieldX } from 'lucide-react';
import { useState } from 'react';
import { useAsk, useSetting } from '../data/hooks.ts';
import { Empty, Loaded, Reading } from '../kit/states.tsx';
import type { ViewProps } from '../view.ts';
import { EvidenceTree } from './evidence-tree.tsx';

const SHOWN_AT_ONCE = 100;

/** The chain's status, above the claims and what was observed for and against them. */
export function EvidencePanel(props: ViewProps) {
  const { session } = props;
  const evidence = useAsk('evidence', { session: session.id });
  const [shown, setShown] = useState(SHOWN_AT_ONCE);
  return (
    <>
      <ChainStatus {...props} followedTo={evidence.data?.upTo ?? 0} />
      <Loaded query={evidence}>
        {({ roots, reading, upTo }) => (
          <div className="evidence">
            {reading && <Reading upTo={upTo} of={session.head.seq} />}
            {roots.length === 0 && !reading && (
              <Empty title="No evidence yet">
                Claims, gate results, hypotheses and experiments appear here once a gate runs or the loop is
                armed.
              </Empty>
            )}
            {roots.length > shown && (
              <button type="button" className="button" onClick={() => setShown(shown + SHOWN_AT_ONCE)}>
                Show earlier ({roots.length - shown})
              </button>
            )}
            <EvidenceTree {...props} nodes={roots.slice(-shown)} />
          </div>
        )}
      </Loaded>
    </>
  );
}

function ChainStatus({ session, damage, followedTo }: ViewProps & { followedTo: number }) {
  const { archive } = useSetting().transport;
  const { data, error, isFetching, refetch } = useAsk('chain', { session: session.id }, { live: false });
  const verified = Math.max(data?.head.seq ?? 0, followedTo);
  const problem = damage ? `Chain broken at entry ${damage.seq}: ${damage.problem}` : error?.message;
  const sound =
    data && !isFetching && `Chain intact${archive ? ' at export' : ''}: ${verified.toLocaleString()} entries`;
  return (
    <div className="chain" role="status" data-tone={problem ? 'bad' : sound ? 'good' : 'neutral'}>
      {problem ? <ShieldX size={16} aria-hidden /> : <ShieldCheck size={16} aria-hidden />}
      <span className="grow">{problem ?? (sound || 'Checking the chain…')}</span>
      <code className="faint" title={`Head ${session.head.hash}`}>
        {session.head.hash.slice(0, 8)}
      </code>
      {!archive && (
        <button
          type="button"
          className="icon"
          aria-label="Check the chain again"
          title="Check the chain again"
          onClick={() => refetch()}
        >
          <RefreshCw size={13} />
        </button>
      )}
    </div>
  );
}
