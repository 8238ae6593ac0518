import { useSyncExternalStore } from 'react';

// The token stays in this variable: cookies and web storage reach the disk, where the agent could read them.
let token: string | undefined;
const changes = new EventTarget();

export const currentToken = () => token;

/** Keeps the token that a link carries, and says whether it had one. */
export function takeToken(link: string): boolean {
  const found = /[#&]token=([\w-]+)/.exec(link)?.[1];
  if (!found) return false;
  token = found;
  changes.dispatchEvent(new Event('change'));
  return true;
}

export const useHasToken = () => useSyncExternalStore(subscribe, () => token !== undefined);

function subscribe(listener: () => void) {
  changes.addEventListener('change', listener);
  return () => changes.removeEventListener('change', listener);
}
