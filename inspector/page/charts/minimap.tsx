import type { PointerEvent } from 'react';
import type { Box, Drawing } from '../../chart/drawing.ts';

interface Props {
  drawing: Drawing;
  active: string[];
  window: Box;
  onPoint(x: number, y: number): void;
}

const LONGEST_SIDE = 128;

/** The whole chart in small, with the part in sight framed. */
export function Minimap({ drawing, active, window, onPoint }: Props) {
  const scale = LONGEST_SIDE / Math.max(drawing.width, drawing.height);
  function point({ buttons, clientX, clientY, currentTarget }: PointerEvent) {
    const { left, top } = currentTarget.getBoundingClientRect();
    if (buttons === 1) onPoint((clientX - left) / scale, (clientY - top) / scale);
  }
  return (
    <svg
      className="minimap"
      aria-hidden="true"
      viewBox={`0 0 ${drawing.width} ${drawing.height}`}
      width={drawing.width * scale}
      height={drawing.height * scale}
      onPointerDown={point}
      onPointerMove={point}
    >
      {drawing.states.slice(1).map(({ id, x, y, width, height, open }) => (
        <rect
          key={id}
          x={x}
          y={y}
          width={width}
          height={height}
          rx={16}
          data-open={open}
          data-active={active.includes(id)}
        />
      ))}
      <rect className="window" {...window} />
    </svg>
  );
}
