import { type RefObject, useLayoutEffect, useState } from 'react';
import { useSize } from '../kit/use-size.ts';

export const ROW_HEIGHT = 26;
/** Rows kept in sight on each side of the current one, and drawn beyond each edge. */
const MARGIN = 4;

/** Which of `count` rows are in sight. It scrolls to the `current` one as that changes, in the same render. */
export function useWindow(scroller: RefObject<HTMLElement | null>, count: number, current: number) {
  const room = useSize(scroller).height;
  const [view, setView] = useState({ top: 0, current: -1, room: 0, scrolled: false });
  if (view.current !== current || view.room !== room) {
    const margin = Math.min(MARGIN * ROW_HEIGHT, (room - ROW_HEIGHT) / 2);
    const least = (current + 1) * ROW_HEIGHT + margin - room;
    const most = current * ROW_HEIGHT - margin;
    setView({ top: Math.min(Math.max(view.top, least), most), current, room, scrolled: false });
  }
  const top = Math.max(Math.min(view.top, count * ROW_HEIGHT - room), 0);
  useLayoutEffect(() => {
    if (!view.scrolled) scroller.current?.scrollTo({ top });
  }, [scroller, view, top]);

  const first = Math.max(Math.floor(top / ROW_HEIGHT) - MARGIN, 0);
  const end = Math.min(Math.ceil((top + room) / ROW_HEIGHT) + MARGIN, count);
  return {
    indexes: Array.from({ length: end - first }, (_, offset) => first + offset),
    onScroll() {
      const scrolledTo = scroller.current?.scrollTop ?? 0;
      if (Math.abs(scrolledTo - top) >= 1) setView({ ...view, top: scrolledTo, scrolled: true });
    },
  };
}
