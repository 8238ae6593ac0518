import { scaleLinear } from 'd3-scale';
import { type MouseEvent, useRef } from 'react';
import { percent, plural } from '../../../machines/quantities.ts';
import { withoutQuoted } from '../../../machines/quotation.ts';
import { type Answer, useAsk } from '../data/hooks.ts';
import { Badge, type Tone } from '../kit/badge.tsx';
import { clock } from '../kit/format.ts';
import { Empty, Loaded, Reading } from '../kit/states.tsx';
import { useSize } from '../kit/use-size.ts';
import type { View, ViewProps } from '../view.ts';

export const failureRate: View = {
  id: 'failure-rate',
  title: 'Failure rate',
  Component: FailureRate,
  actor: 'gear',
};

type Signal = Answer<'signal'>;

const GEAR_TONES: Record<string, Tone> = { fast: 'good', deep: 'warn', conservative: 'bad' };
const MARK_TONES = { notice: 'info', refusal: 'bad' } as const;
const FRAME = { height: 300, left: 58, right: 14, top: 34, floor: 226, gears: 236, axis: 274 };

function FailureRate(props: ViewProps) {
  const { session, at, seek } = props;
  return (
    <Loaded query={useAsk('signal', { session: session.id })}>
      {(signal) =>
        signal.results <= 0 && !signal.reading ? (
          <Empty title="No results yet">
            The failure rate is plotted once the agent’s first call has finished.
          </Empty>
        ) : (
          <div className="view">
            <header>
              <h2>Failure rate</h2>
              {signal.reading ? (
                <Reading upTo={signal.upTo} of={session.head.seq} />
              ) : (
                <p className="faint">
                  The filtered share of failed calls, over {plural(signal.results, 'result')}
                </p>
              )}
            </header>
            <Plot {...props} signal={signal} />
            <h3>Notices and refusals</h3>
            {signal.marks.length === 0 && <p className="faint">Steersman has had nothing to say.</p>}
            <ol className="marks">
              {signal.marks
                .toSorted((a, b) => a.seq - b.seq)
                .map(({ seq, kind, text }) => (
                  <li key={seq}>
                    <button type="button" aria-current={seq === at} onClick={() => seek(seq)}>
                      <span className="seq">{seq}</span> <Badge tone={MARK_TONES[kind]}>{kind}</Badge>{' '}
                      <span className="text">{withoutQuoted(text)}</span>
                    </button>
                  </li>
                ))}
            </ol>
          </div>
        )
      }
    </Loaded>
  );
}

function Plot({ signal, session, at, seek }: ViewProps & { signal: Signal }) {
  const { rates, gears, marks, control, last } = signal;
  const element = useRef<HTMLDivElement>(null);
  const right = Math.max(useSize(element).width, 300) - FRAME.right;
  const x = scaleLinear([1, Math.max(session.head.seq, 2)], [FRAME.left, right]).clamp(true);
  const y = scaleLinear([0, 1], [FRAME.floor, FRAME.top]);
  const line = `M${x(1)} ${y(0)} ${rates.map(({ seq, rate }) => `H${x(seq)} V${y(rate)}`).join(' ')} H${x(last.seq)}`;
  const sampleAt = (seq: number) => rates.findLast((sample) => sample.seq <= seq);
  const thresholds = control
    ? ([
        ['escalate', control.escalateAt, 'bad'],
        ['de-escalate', control.deescalateAt, 'good'],
      ] as const)
    : [];
  const seekTo = ({ clientX, currentTarget }: MouseEvent) =>
    seek(x.invert(clientX - currentTarget.getBoundingClientRect().left));

  return (
    <div ref={element} className="card plot">
      {/* biome-ignore lint/a11y/useKeyWithClickEvents: the arrow keys move the same position. */}
      <svg
        role="img"
        aria-label="Failure rate over the session, with thresholds, gears and notices"
        height={FRAME.height}
        onClick={seekTo}
      >
        {y.ticks(4).map((share) => (
          <g key={share} className="grid">
            <line x1={FRAME.left} x2={right} y1={y(share)} y2={y(share)} />
            <text x={FRAME.left - 8} y={y(share)} textAnchor="end">
              {percent(share)}
            </text>
          </g>
        ))}
        {x
          .ticks(6)
          .filter(Number.isInteger)
          .map((seq) => (
            <g key={seq} className="grid" textAnchor={x(seq) > right - 30 ? 'end' : 'middle'}>
              <text x={x(seq)} y={FRAME.axis}>
                {seq.toLocaleString()}
              </text>
              <text x={x(seq)} y={FRAME.axis + 14}>
                {clock(sampleAt(seq)?.at ?? last.at)}
              </text>
            </g>
          ))}
        <g className="grid" textAnchor="end">
          <text x={FRAME.left - 8} y={FRAME.gears + 11}>
            gear
          </text>
          <text x={FRAME.left - 8} y={FRAME.axis}>
            event
          </text>
        </g>
        <path className="area" d={`${line} V${y(0)} Z`} />
        <path className="rate" d={line} />
        {thresholds.map(([name, share, tone]) => (
          <g key={name} className="threshold" data-tone={tone}>
            <line x1={FRAME.left} x2={right} y1={y(share)} y2={y(share)} />
            <text x={FRAME.left + 6} y={y(share) - 8}>{`${name} at ${percent(share)}`}</text>
          </g>
        ))}
        {gears.map(({ seq, gear }, index) => {
          const width = x(gears[index + 1]?.seq ?? last.seq) - x(seq);
          return (
            <g key={seq} className="gear" data-tone={GEAR_TONES[gear]}>
              <title>{`Gear ${gear} from event ${seq}`}</title>
              <rect x={x(seq)} y={FRAME.gears} width={width} height={22} />
              {width > gear.length * 7 + 10 && (
                <text x={x(seq) + 6} y={FRAME.gears + 11}>
                  {gear}
                </text>
              )}
            </g>
          );
        })}
        {marks.map(({ seq, kind, text }) => (
          <circle
            key={seq}
            className="mark"
            data-tone={MARK_TONES[kind]}
            cx={x(seq)}
            cy={kind === 'notice' ? 22 : 11}
            r={4}
          >
            <title>{`${kind} at event ${seq}: ${text}`}</title>
          </circle>
        ))}
        <g className="cursor">
          <line x1={x(at)} x2={x(at)} y1={FRAME.top - 4} y2={FRAME.gears + 22} />
          <circle cx={x(at)} cy={y(sampleAt(at)?.rate ?? 0)} r={4} />
        </g>
      </svg>
    </div>
  );
}
