import type { EvidenceNode } from '../../recording/evidence.ts';
import { Badge, type Tone } from '../kit/badge.tsx';
import { Output } from '../kit/output.tsx';
import type { ViewProps } from '../view.ts';

const TONES: Record<string, Tone> = {
  open: 'accent',
  corroborated: 'good',
  survived: 'good',
  passed: 'good',
  falsified: 'bad',
  refuted: 'bad',
  failed: 'bad',
  refused: 'warn',
  inconclusive: 'warn',
  void: 'warn',
};

const SHORT_OUTPUT = 160;

/** Each node has the status that it had at the position. What had not happened yet is faded. */
export function EvidenceTree({
  nodes,
  ...props
}: Pick<ViewProps, 'at' | 'seek'> & { nodes: EvidenceNode[] }) {
  const { at, seek } = props;
  return (
    <ol>
      {nodes.map(({ kind, seq, title, text, note, command, output, statuses, children }) => {
        const status = (statuses.findLast((held) => held.seq <= at) ?? statuses[0])?.status;
        return (
          <li key={`${seq} ${title}`} data-kind={kind} data-tone={TONES[status ?? ''] ?? 'neutral'}>
            <div
              className="node"
              data-future={seq > at}
              aria-current={seq === at}
              ref={seq === at ? bringIntoSight : undefined}
            >
              <button type="button" title={`Go to event ${seq}`} onClick={() => seek(seq)}>
                <strong>{title}</strong> {status && <Badge tone={TONES[status]}>{status}</Badge>}{' '}
                <span className="seq">{seq}</span>
              </button>
              {text && <p>{text}</p>}
              {output === undefined ? (
                note && <p className="faint">{note}</p>
              ) : (
                <details open={output.length <= SHORT_OUTPUT}>
                  <summary>
                    <code>{command ?? 'Output'}</code>
                  </summary>
                  <Output text={output} />
                  {note && <p className="faint">{note}</p>}
                </details>
              )}
            </div>
            {children.length > 0 && <EvidenceTree nodes={children} {...props} />}
          </li>
        );
      })}
    </ol>
  );
}

const bringIntoSight = (element: HTMLElement | null) => void element?.scrollIntoView({ block: 'nearest' });
