import type { StateValue } from 'xstate';

/** The ids of the active states, outermost first. */
export function activeStates(value: StateValue | undefined, parent = ''): string[] {
  if (value === undefined) return [];
  if (typeof value === 'string') return [parent + value];
  return Object.entries(value).flatMap(([key, child]) => [
    parent + key,
    ...activeStates(child, `${parent + key}.`),
  ]);
}

/** The names of the innermost active states: one, or one for each parallel region. */
export function leafNames(value: StateValue | undefined): string[] {
  if (value === undefined) return [];
  if (typeof value === 'string') return [value];
  return Object.entries(value).flatMap(([key, child]) =>
    leafNames(child).length > 0 ? leafNames(child) : key,
  );
}
