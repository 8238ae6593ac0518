import { takeToken } from './token.ts';

/** Where the page is. With no `at` it follows the session's end. A view may add keys of its own. */
export type Route = Partial<
  Record<'session' | 'at' | 'view' | 'panel' | 'actor' | 'show' | 'q' | (string & {}), string>
>;

export interface Router {
  get(): Route;
  /** Changes some keys of the route. An undefined or empty value removes its key. */
  go(change: Route): void;
  subscribe(listener: () => void): () => void;
}

/** A route that leaves the address bar alone, for a page inside another. */
export function memoryRouter(route: Route, onGo?: (next: Route, previous: Route) => void) {
  const listeners = new Set<() => void>();
  const set = (next: Route) => {
    route = next;
    for (const listener of listeners) listener();
  };
  return {
    set,
    get: () => route,
    go(change: Route) {
      const previous = route;
      set(Object.fromEntries(Object.entries({ ...route, ...change }).filter(([, value]) => value)));
      onGo?.(route, previous);
    },
    subscribe(listener: () => void) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
  };
}

/** Browsers ignore history calls that come faster than this, as they do while the scrubber is dragged. */
const HISTORY_PAUSE_MS = 100;

/** A route kept in the address's fragment. The token is taken out of it, so that a position can be shared. */
export function fragmentRouter(): Router {
  let writtenAt = -Infinity;
  let timer: number | undefined;
  const router = memoryRouter({}, (next, previous) => {
    const isNewPlace = previous.session && (next.session !== previous.session || next.view !== previous.view);
    const write = () => {
      writtenAt = performance.now();
      history[isNewPlace ? 'pushState' : 'replaceState'](null, '', hrefOf(next));
    };
    const wait = isNewPlace ? 0 : writtenAt + HISTORY_PAUSE_MS - performance.now();
    clearTimeout(timer);
    if (wait > 0) timer = window.setTimeout(write, wait);
    else write();
  });
  const read = () => {
    clearTimeout(timer);
    const { token: _, ...route } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
    if (takeToken(location.hash)) history.replaceState(null, '', hrefOf(route));
    router.set(route);
  };
  addEventListener('hashchange', read);
  read();
  return router;
}

export const hrefOf = (route: Route) => `#${new URLSearchParams(route as Record<string, string>)}`;
