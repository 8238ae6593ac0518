import { type MouseEvent, type PointerEvent, type RefObject, useLayoutEffect, useRef, useState } from 'react';
import type { Box } from '../../chart/drawing.ts';
import { useSize } from '../kit/use-size.ts';

/** Text is not read with ease below this scale, so a larger chart scrolls instead of shrinking. */
const READABLE = 0.8;
const LARGEST_FIT = 1.1;
/** A press that moves further than this many pixels is a drag, not a click. */
const CLICK_SLACK = 4;

/** Scale and scrolling for a drawing. It starts readable, and keeps `focus` in the middle as that moves. */
export function useViewport(
  scroller: RefObject<HTMLElement | null>,
  { width, height }: Pick<Box, 'width' | 'height'>,
  focus: Box | undefined,
) {
  const room = useSize(scroller);
  const [chosen, choose] = useState<number | 'whole'>();
  const [scroll, setScroll] = useState({ x: 0, y: 0 });
  const whole = Math.min(room.width / width, room.height / height, LARGEST_FIT);
  const readable = whole >= READABLE ? whole : Math.max(Math.min(room.width / width, 1), READABLE);
  const scale = chosen === 'whole' ? whole : (chosen ?? readable);

  const centreOn = (x: number, y: number, behavior: ScrollBehavior = 'instant') =>
    scroller.current?.scrollTo({
      left: x * scale - room.width / 2,
      top: y * scale - room.height / 2,
      behavior,
    });
  const dragged = useRef(0);
  const placedAt = useRef(0);
  // biome-ignore lint/correctness/useExhaustiveDependencies: `centreOn` changes only with the scale and the room.
  useLayoutEffect(() => {
    const behavior = placedAt.current === scale ? 'auto' : 'instant';
    if (focus) centreOn(focus.x + focus.width / 2, focus.y + focus.height / 2, behavior);
    placedAt.current = room.width && scale;
  }, [focus, scale, room]);

  return {
    scale,
    measured: room.width > 0,
    /** The part in sight, in the drawing's units, unless that is all of it. */
    window:
      scale > whole
        ? { x: scroll.x / scale, y: scroll.y / scale, width: room.width / scale, height: room.height / scale }
        : undefined,
    isWhole: chosen === 'whole',
    toggleWhole: () => choose(chosen === 'whole' ? undefined : 'whole'),
    zoomBy: (factor: number) => choose(Math.min(Math.max(scale * factor, 0.2), 2.5)),
    centreOn,
    handlers: {
      onScroll: () =>
        setScroll({ x: scroller.current?.scrollLeft ?? 0, y: scroller.current?.scrollTop ?? 0 }),
      onPointerDown() {
        dragged.current = 0;
      },
      onPointerMove({ buttons, pointerType, movementX, movementY }: PointerEvent) {
        if (buttons !== 1 || pointerType !== 'mouse') return;
        dragged.current += Math.hypot(movementX, movementY);
        scroller.current?.scrollBy({ left: -movementX, top: -movementY, behavior: 'instant' });
      },
      onClickCapture(event: MouseEvent) {
        if (dragged.current > CLICK_SLACK) event.stopPropagation();
      },
    },
  };
}
