import { type Arrow, type Box, type Drawing, type DrawnState, METRICS } from '../../chart/drawing.ts';

interface Props {
  drawing: Drawing;
  active: string[];
  /** The transitions to highlight. */
  taken: string[];
  scale?: number;
  inspected?: string;
  onInspect?(state: string): void;
}

const CORNER = 7;

export function Diagram({ drawing, active, taken, scale = 1, inspected, onInspect }: Props) {
  const isTaken = ({ lines }: Arrow) => lines.some(({ transition }) => taken.includes(transition));
  const arrows = drawing.arrows.toSorted((a, b) => Number(isTaken(a)) - Number(isTaken(b)));
  return (
    <svg
      className="diagram"
      viewBox={`0 0 ${drawing.width} ${drawing.height}`}
      width={Math.floor(drawing.width * scale)}
      height={Math.floor(drawing.height * scale)}
      aria-label={`States of ${drawing.name}`}
    >
      {drawing.states.map((state) => (
        // biome-ignore lint/a11y/useSemanticElements: SVG has no button element.
        <g
          key={state.id}
          className="state"
          role="button"
          tabIndex={0}
          aria-current={active.includes(state.id)}
          aria-pressed={state.id === inspected}
          data-state={state.id}
          data-open={state.open}
          data-type={state.type}
          data-depth={state.depth}
          onClick={() => onInspect?.(state.id)}
          onKeyDown={({ key }) => (key === 'Enter' || key === ' ') && onInspect?.(state.id)}
        >
          <StateBox state={state} />
        </g>
      ))}
      {arrows.map((arrow) => (
        <g key={arrow.id} className="arrow" data-arrow={arrow.id} data-taken={isTaken(arrow)}>
          <path d={roundedPath(arrow.points)} />
          <ArrowHead points={arrow.points} />
          <rect {...arrow.label} rx={4} />
          {arrow.lines.map(({ transition, text, isGuard }, index) => (
            <text
              key={transition + text}
              x={arrow.label.x + arrow.label.width / 2}
              y={arrow.label.y + 2 + (index + 0.5) * METRICS.lineHeight}
              fontSize={METRICS.labelFont}
              data-guard={isGuard}
              data-taken={taken.includes(transition)}
            >
              {text}
            </text>
          ))}
        </g>
      ))}
      {drawing.states.map((state) => (
        <StateName key={state.id} state={state} isActive={active.includes(state.id)} />
      ))}
      {drawing.states.map(({ id, anywhere }) => anywhere && <Anywhere key={id} {...anywhere} />)}
    </svg>
  );
}

function StateBox({ state: { x, y, width, height, name, type, open } }: { state: DrawnState }) {
  return (
    <>
      <title>{name}</title>
      <rect x={x} y={y} width={width} height={height} rx={open ? 10 : 7} />
      {type === 'final' && <rect x={x + 3} y={y + 3} width={width - 6} height={height - 6} rx={5} />}
    </>
  );
}

/** Names are drawn last, so that no arrow strikes one through. A dot marks an initial state. */
function StateName({ state, isActive }: { state: DrawnState; isActive: boolean }) {
  const { x, y, width, height, name, initial, open, type } = state;
  const middle = y + (open ? METRICS.header + 4 : height) / 2;
  const left = x + (initial ? 22 : 12);
  return (
    <g className="name" aria-hidden data-active={isActive} data-open={open} data-root={state.depth === 0}>
      {initial && <circle cx={x + 13} cy={middle} r={3.5} />}
      <text
        x={open || initial ? left : x + width / 2}
        y={middle}
        fontSize={METRICS.stateFont}
        textAnchor={open || initial ? 'start' : 'middle'}
      >
        {type === 'history' ? `↺ ${name}` : name}
      </text>
    </g>
  );
}

function Anywhere({ x, y, width, height }: Box) {
  return (
    <g className="anywhere">
      <title>From any state in this box</title>
      <rect x={x} y={y} width={width} height={height} rx={height / 2} />
      <text x={x + width / 2} y={y + height / 2} fontSize={METRICS.labelFont}>
        any
      </text>
    </g>
  );
}

function ArrowHead({ points }: Pick<Arrow, 'points'>) {
  const [from, tip] = points.slice(-2);
  if (!from || !tip) return null;
  const angle = (Math.atan2(tip.y - from.y, tip.x - from.x) * 180) / Math.PI;
  return <polygon points="0,0 -7,-4 -7,4" transform={`translate(${tip.x} ${tip.y}) rotate(${angle})`} />;
}

function roundedPath(points: Arrow['points']): string {
  const steps = points.map((point, index) => {
    const before = points[index - 1];
    const after = points[index + 1];
    if (!before || !after) return `${before ? 'L' : 'M'}${point.x} ${point.y}`;
    const towards = (other: typeof point) => {
      const share = Math.min(CORNER / Math.hypot(other.x - point.x, other.y - point.y), 0.5);
      return `${point.x + (other.x - point.x) * share} ${point.y + (other.y - point.y) * share}`;
    };
    return `L${towards(before)} Q${point.x} ${point.y} ${towards(after)}`;
  });
  return steps.join(' ');
}
