import { scaleBand, scaleLinear } from 'd3-scale';
import { useRef } from 'react';
import type { Timeline } from '../../../../machines/learning/insights/timeline.ts';
import { INCIDENT_NAMES, plural, UNMEASURED } from '../../../../machines/learning/insights/wording.ts';
import type { Incident } from '../../../../machines/learning/tally/tally.ts';
import type { Tone } from '../../kit/badge.tsx';
import { useSize } from '../../kit/use-size.ts';

const TONES: Record<Incident, Tone> = {
  stalls: 'info',
  refusals: 'bad',
  escalations: 'accent',
  unverified: 'warn',
};
const FRAME = { height: 116, left: 32, top: 8, floor: 96 };
const WIDEST_STEP = 36;

const day = (at: number) =>
  new Date(at).toLocaleDateString(undefined, { month: 'short', day: 'numeric', timeZone: 'UTC' });

/** One kind of incident over time. A period with too few sessions has a ring in place of a bar. */
export function Trend({
  incident,
  total,
  timeline: { periods },
}: {
  incident: Incident;
  total: number;
  timeline: Timeline;
}) {
  const element = useRef<HTMLDivElement>(null);
  const right = Math.max(useSize(element).width, 120);
  const left = Math.max(FRAME.left, right - periods.length * WIDEST_STEP);
  const x = scaleBand(
    periods.map(({ from }) => from),
    [left, right],
  ).padding(0.2);
  const highest = Math.max(...periods.map(({ perSession }) => perSession?.[incident] ?? 0));
  const y = scaleLinear([0, highest || 1], [FRAME.floor, FRAME.top]).nice(2);
  const isMeasured = periods.some(({ perSession }) => perSession);
  const [first, last] = [periods[0], periods.at(-1)];

  return (
    <div ref={element} className="card trend" data-tone={TONES[incident]}>
      <p>
        <strong>{total.toLocaleString()}</strong> {INCIDENT_NAMES[incident]}
      </p>
      <svg role="img" aria-label={`${INCIDENT_NAMES[incident]} per session over time`} height={FRAME.height}>
        {(isMeasured ? y.ticks(2) : [0]).map((tick) => (
          <g key={tick}>
            <line x1={FRAME.left} x2={right} y1={y(tick)} y2={y(tick)} />
            <text x={FRAME.left - 6} y={y(tick)} textAnchor="end">
              {isMeasured && tick}
            </text>
          </g>
        ))}
        {!isMeasured && (
          <text x={right / 2} y={FRAME.floor / 2} textAnchor="middle">
            {UNMEASURED}
          </text>
        )}
        {periods
          .filter(({ sessions }) => sessions > 0)
          .map(({ from, sessions, counts, perSession }) => {
            const top = Math.min(y(perSession?.[incident] ?? 0), FRAME.floor - 1);
            return (
              <g key={from} transform={`translate(${x(from)} 0)`}>
                <title>{`${day(from)}: ${counts[incident]} in ${plural(sessions, 'session')}${perSession ? '' : `, ${UNMEASURED}`}`}</title>
                {perSession ? (
                  <rect y={top} width={x.bandwidth()} height={FRAME.floor - top} rx={1} />
                ) : (
                  <circle cx={x.bandwidth() / 2} cy={FRAME.floor - 5} r={2.5} />
                )}
              </g>
            );
          })}
        {first && periods.length > 2 && (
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
