import { type RefObject, useEffect, useEffectEvent } from 'react';
import type { Mark } from '../../recording/signal.ts';
import { useSetting } from '../data/hooks.ts';
import type { ViewProps } from '../view.ts';

export const KEYS = [
  ['← →', 'One event back or on; ten with Shift'],
  ['[ ]', 'The refusal before or after'],
  ['Home End', 'The first event; follow the last'],
  ['/', 'Search, then ↑ ↓ through the matches'],
];

/** Steps through time by keyboard, wherever the focus is, except in a field. Embedded, the focus must be inside. */
export function useKeys(
  element: RefObject<HTMLElement | null>,
  { at, seek, marks }: Pick<ViewProps, 'at' | 'seek'> & { marks: Mark[] },
): void {
  const { embedded, router } = useSetting();
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const path = event.composedPath();
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (embedded && !(element.current && path.includes(element.current))) return;
    if ((path[0] as Element).matches?.('input:not([type=range]), textarea, select')) return;

    const stride = event.shiftKey ? 10 : 1;
    const refusals = marks.filter(({ kind }) => kind === 'refusal').map(({ seq }) => seq);
    const command = {
      ArrowLeft: () => seek(at - stride),
      ArrowRight: () => seek(at + stride),
      Home: () => seek(1),
      End: () => seek(),
      '[': () => seek(refusals.findLast((seq) => seq < at) ?? at),
      ']': () => seek(refusals.find((seq) => seq > at) ?? at),
      '/': () => {
        router.go({ panel: 'timeline' });
        queueMicrotask(() => element.current?.querySelector<HTMLElement>('[type=search]')?.focus());
      },
    }[event.key];
    if (!command) return;
    event.preventDefault();
    command();
  });
  useEffect(() => {
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
}
