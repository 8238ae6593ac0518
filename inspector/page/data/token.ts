import { useSyncExternalStore } from 'react';

// The token stays in this variable: cookies and web storage reach the disk, where the agent could read them.
let token: string | undefined;
const changes = new EventTarget();

export const currentToken = () => token;

/** Trades the token that a link carries for this page's own, and says whether the link had one. */
export function takeToken(link: string): boolean {
  const found = /[#&]token=([\w-]+)/.exec(link)?.[1];
  // With a spent link, or no server, the page stays as it is.
  if (found) trade(found).catch(() => {});
  return found !== undefined;
}

async function trade(linkToken: string): Promise<void> {
  const response = await fetch('/unlock', {
    method: 'POST',
    headers: { Authorization: `Bearer ${linkToken}` },
  });
  token = (await response.json()).token ?? token;
  changes.dispatchEvent(new Event('change'));
}

export const useHasToken = () => useSyncExternalStore(subscribe, () => token !== undefined);

function subscribe(listener: () => void) {
  changes.addEventListener('change', listener);
  return () => changes.removeEventListener('change', listener);
}
