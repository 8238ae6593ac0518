import type { SessionEvent } from '../events.ts';
import { type GateFinished, type GateStatus, gateStatus } from './gate.ts';

/** A gate's latest result. */
export interface GateRun {
  status: GateStatus;
  digest: string;
  /** Files have changed since. */
  stale: boolean;
}

export type GateRuns = Record<string, GateRun>;

export function withRun(runs: GateRuns, { gateId, outcome }: GateFinished): GateRuns {
  return { ...runs, [gateId]: { status: gateStatus(outcome), digest: outcome.digest, stale: false } };
}

export function aged(runs: GateRuns): GateRuns {
  return Object.fromEntries(Object.entries(runs).map(([id, run]) => [id, { ...run, stale: true }]));
}

/** Whether the gate has run since files last changed. */
export function isCurrent(runs: GateRuns, gateId: string): boolean {
  return runs[gateId]?.stale === false;
}

export function failingGates(runs: GateRuns): string[] {
  return Object.keys(runs).filter((id) => runs[id]?.status === 'failed');
}

/** The files that an event shows to have been edited, if it shows an edit. The list is empty when they are unknown. */
export function editedPaths(event: SessionEvent): string[] | undefined {
  if (event.type === 'files.changed') return event.by === 'check' ? undefined : event.paths;
  if (event.type !== 'call.finished' || event.call.kind !== 'edit' || event.outcome.failed) return undefined;
  return event.call.paths ?? [];
}
