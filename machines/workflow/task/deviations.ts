import { isSerious, type Label, SEVERITIES, type Severity } from '../fields.ts';
import type { DeviationReport } from '../inputs.ts';
import { byId, unique, upsert } from '../lists.ts';

export interface Deviation {
  id: string;
  labels: Label[];
  severity: Severity;
  description: string;
  resolved: boolean;
  resolution?: string;
  /** The audit packet that found it. */
  packetId?: string;
}

/** The response that each kind of deviation calls for. */
export const RESPONSES: Record<Label, string> = {
  A: 'execution: a local fix is in order',
  B: 'measurement: fix nothing until the measurement is sound',
  C: 'environment: reset the target or assumption that moved',
  D: 'interaction: go back to the interfaces and the structure',
};

export const isBlocking = (deviation: Deviation) => !deviation.resolved && isSerious(deviation);

export function refuseDeviation(deviations: Deviation[], report: DeviationReport): string | undefined {
  const { id, labels, severity, description, resolved, resolution } = report;
  const known = byId(deviations, id);
  if (!known && !(labels && severity && description)) {
    return `Deviation "${id}" is new to this task, so it needs labels, a severity and a description.`;
  }
  if (resolved && !resolution)
    return `Deviation "${id}" needs a resolution that says what was done about it.`;
  if (known && severity && SEVERITIES.indexOf(severity) < SEVERITIES.indexOf(known.severity)) {
    return `Deviation "${id}" is ${known.severity}, and cannot be downgraded. Resolve it, with a resolution that says why.`;
  }
  return undefined;
}

/** A report overwrites the deviation with its id, which keeps the labels, severity and description that it leaves out. */
export function withDeviation(deviations: Deviation[], report: DeviationReport): Deviation[] {
  const known = byId(deviations, report.id);
  return upsert(deviations, {
    ...known,
    id: report.id,
    labels: unique(report.labels ?? known?.labels ?? []),
    severity: report.severity ?? known?.severity ?? 'medium',
    description: report.description ?? known?.description ?? '',
    resolved: report.resolved ?? false,
    resolution: report.resolution,
  });
}
