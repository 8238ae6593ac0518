import { select } from 'd3-selection';
import { type D3ZoomEvent, zoom, zoomIdentity } from 'd3-zoom';
import { type RefObject, useEffect, useLayoutEffect, useMemo, useState } from 'react';
import type { Box } from '../../chart/drawing.ts';
import { useSize } from '../kit/use-size.ts';

/** Text is not read with ease below this scale, so a larger chart opens on its active part. */
const READABLE = 0.8;
const LARGEST_FIT = 1.15;
const MARGIN = 14;

/** Pan and zoom for a drawing. Until the person moves it, it stays readable and keeps `focus` in sight. */
export function useViewport(
  element: RefObject<SVGSVGElement | null>,
  drawing: Pick<Box, 'width' | 'height'>,
  focus: Box,
) {
  const size = useSize(element);
  const [transform, setTransform] = useState(zoomIdentity);
  const [mode, setMode] = useState<'readable' | 'whole' | 'manual'>('readable');
  const behaviour = useMemo(() => zoom<SVGSVGElement, unknown>().scaleExtent([0.15, 3]), []);

  useEffect(() => {
    if (!element.current) return;
    behaviour.on('zoom', (event: D3ZoomEvent<SVGSVGElement, unknown>) => {
      setTransform(event.transform);
      if (event.sourceEvent) setMode('manual');
    });
    select(element.current).call(behaviour);
  }, [element, behaviour]);

  const fit = Math.min(
    (size.width - 2 * MARGIN) / drawing.width,
    (size.height - 2 * MARGIN) / drawing.height,
    LARGEST_FIT,
  );
  const scale = mode === 'readable' ? Math.max(fit, READABLE) : fit;
  const x = offset(size.width, drawing.width * scale, (focus.x + focus.width / 2) * scale);
  const y = offset(size.height, drawing.height * scale, (focus.y + focus.height / 2) * scale);
  const automatic = mode !== 'manual' && size.width > 0;
  const placed = useMemo(() => zoomIdentity.translate(x, y).scale(scale), [x, y, scale]);
  useLayoutEffect(() => {
    if (automatic && element.current) select(element.current).property('__zoom', placed);
  }, [element, automatic, placed]);

  return {
    transform: mode === 'manual' ? transform : placed,
    measured: size.width > 0,
    mode,
    /** Whether all of it is in sight at a readable size. */
    fits: fit >= READABLE,
    setMode,
    zoomBy(factor: number) {
      if (element.current) behaviour.scaleBy(select(element.current), factor);
      setMode('manual');
    },
    panBy(dx: number, dy: number) {
      if (element.current) behaviour.translateBy(select(element.current), dx, dy);
      setMode('manual');
    },
  };
}

/** Centres content that fits. Otherwise it centres `point`, short of showing what lies beyond the content's ends. */
function offset(room: number, content: number, point: number): number {
  if (content + 2 * MARGIN <= room) return (room - content) / 2;
  return Math.min(Math.max(room / 2 - point, room - content - MARGIN), MARGIN);
}
