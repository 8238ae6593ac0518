import type { Notice } from './concern.ts';

/** Adds a notice to those that await delivery. It replaces an older one of its kind, so the list stays short. */
export function withNotice(notices: Notice[], kind: string, text: string): Notice[] {
  return [...notices.filter((notice) => notice.kind !== kind), { kind, text }];
}

/** The one message in which notices reach the model. */
export function mergeNotices(notices: Notice[]): string {
  return `[Steersman] ${notices.map(({ text }) => text).join('\n')}`;
}

export const STOP_REFUSED = '[Steersman] The turn cannot end yet.';

/** The message with which a refused stop goes back to the model. */
export const stopRefusal = (reason: string) => `${STOP_REFUSED} ${reason}`;
