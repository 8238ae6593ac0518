import type { EventOf } from '../events.ts';
import { percent } from '../quantities.ts';
import type { Gear } from './events.ts';
import type { Signal } from './signal.ts';

const ADVICE: Record<Gear, string> = {
  fast: 'Work at your usual pace.',
  deep: 'Read each result before the next change.',
  conservative: 'Change one thing at a time, and check it.',
};

export const shifted = ({ gear, rate }: EventOf<'gear.shifted'>) =>
  `The gear is now ${gear}: the recent failure rate is ${percent(rate)}. ${ADVICE[gear]}`;

export const diverging = ({ streak }: Signal) =>
  `${streak} calls in a row have failed. Find their common cause before the next attempt.`;

export const oscillating = ({ window }: Signal) =>
  `The last ${window.length} results alternate between success and failure. Check whether one change undoes another.`;
