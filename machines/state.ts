import type { StateValue } from 'xstate';

/** A state as one name: `armed.inquiry.awaitingClaim`, with parallel regions apart by commas. */
export function stateName(value: StateValue): string {
  if (typeof value === 'string') return value;
  return Object.entries(value)
    .map(([parent, child = '']) => `${parent}.${stateName(child)}`)
    .join(', ');
}

/** The deepest active state of a chart that has no parallel regions. */
export function innermostState(value: StateValue): string {
  return typeof value === 'string' ? value : innermostState(Object.values(value)[0] ?? '');
}
