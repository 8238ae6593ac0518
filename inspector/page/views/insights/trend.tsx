import { scaleBand, scaleLinear } from 'd3-scale';
import { useRef } from 'react';
import type { Insights } from '../../../../machines/learning/insights/insights.ts';
import { describeEach, INCIDENT_NAMES } from '../../../../machines/learning/insights/wording.ts';
import type { Incident } from '../../../../machines/learning/tally/tally.ts';
import { plural } from '../../../../machines/quantities.ts';
import type { Tone } from '../../kit/badge.tsx';
import { useSize } from '../../kit/use-size.ts';

const TONES: Record<Incident, Tone> = {
  stalls: 'info',
  refusals: 'bad',
  escalations: 'accent',
  unverified: 'warn',
};
const FRAME = { height: 116, left: 36, top: 8, floor: 96 };
const WIDEST_STEP = 44;

const day = (at: number) =>
  new Date(at).toLocaleDateString(undefined, { month: 'short', day: 'numeric', timeZone: 'UTC' });

/** One kind of incident over time, in front of the number of sessions. */
export function Trend({ incident, insights }: { incident: Incident; insights: Insights }) {
  const { periods } = insights.timeline;
  const element = useRef<HTMLDivElement>(null);
  const right = Math.max(useSize(element).width, 120);
  const left = Math.max(FRAME.left, right - periods.length * WIDEST_STEP);
  const x = scaleBand(
    periods.map(({ from }) => from),
    [left, right],
  ).padding(0.15);
  const highest = Math.max(1, ...periods.flatMap(({ sessions, counts }) => [sessions, counts[incident]]));
  const y = scaleLinear([0, highest], [FRAME.floor, FRAME.top]).nice(2);
  const bar = (count: number, inset: number) => ({
    x: inset * x.bandwidth(),
    width: (1 - 2 * inset) * x.bandwidth(),
    y: y(count),
    height: FRAME.floor - y(count),
  });
  const total = insights.incidents[incident];
  const name = INCIDENT_NAMES[incident];
  const first = periods[0];
  const last = periods.at(-1);

  return (
    <div ref={element} className="card trend" data-tone={TONES[incident]}>
      <p>
        <strong>{total.toLocaleString()}</strong> {total === 1 ? name.replace(/s$/, '') : name}
      </p>
      <p className="faint">Per session: {describeEach(insights.perSession?.[incident])}</p>
      <svg role="img" aria-label={`${name} over time`} height={FRAME.height}>
        {y
          .ticks(2)
          .filter(Number.isInteger)
          .map((tick) => (
            <g key={tick}>
              <line x1={FRAME.left} x2={right} y1={y(tick)} y2={y(tick)} />
              <text x={FRAME.left - 6} y={y(tick)} textAnchor="end">
                {tick}
              </text>
            </g>
          ))}
        {periods.map(({ from, sessions, counts, perSession }) => (
          <g key={from} transform={`translate(${x(from)} 0)`}>
            <title>{`${day(from)}: ${counts[incident]} in ${plural(sessions, 'session')}. Per session: ${describeEach(perSession?.[incident])}`}</title>
            <rect className="sessions" {...bar(sessions, 0)} />
            <rect {...bar(counts[incident], 0.15)} />
          </g>
        ))}
        {first && periods.length > 1 && (
          <text x={left} y={FRAME.floor + 13}>
            {day(first.from)}
          </text>
        )}
        {last && (
          <text x={right} y={FRAME.floor + 13} textAnchor="end">
            {day(last.from)}
          </text>
        )}
      </svg>
    </div>
  );
}
