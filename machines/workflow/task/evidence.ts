import type { EvidenceReport } from '../inputs.ts';
import { unique } from '../lists.ts';
import type { Task } from './task.ts';

/** `pending` is a gate that has yet to run. */
type EvidenceStatus = NonNullable<EvidenceReport['status']> | 'pending';

/** A gate or a command that evidence cites, with its latest result. */
export interface CitedCheck {
  key: string;
  gateId?: string;
  command: string;
  status: EvidenceStatus;
  /** Files have changed since it ran. */
  stale: boolean;
  /** What went wrong, unless it passed. */
  detail?: string;
}

export type CitedChecks = Record<string, CitedCheck>;

/** Evidence as it was reported, with the check that it cites looked up. */
export type CitedEvidence = Omit<EvidenceReport, 'gateId' | 'command'> & { check?: CitedCheck };

/** Never edited or removed. */
export interface Evidence {
  id: string;
  claim: string;
  artifact: string;
  method: string;
  /** When it was recorded. Observed evidence then follows its check. */
  status: EvidenceStatus;
  /** The key of the check that was observed. Without one, the evidence is attested. */
  check?: string;
  /** What the model said, where the observation disagreed. */
  reported?: EvidenceStatus;
  promptRevision: number;
  at: number;
}

/** The parts of a workflow by which evidence is weighed. */
export interface Standards {
  checks: CitedChecks;
  requireObserved: boolean;
}

/** `stale` passed before files changed, and `unobserved` is attested where the workflow takes no one's word. */
export type Standing = EvidenceStatus | 'missing' | 'stale' | 'unobserved';

export function standingOf(task: Task, claim: string, { checks, requireObserved }: Standards): Standing {
  const item = decidingEvidence(task, claim, checks);
  if (!item) return 'missing';
  const check = checkOf(item, checks);
  if (!check) return item.status === 'passed' && requireObserved ? 'unobserved' : item.status;
  return check.status === 'passed' && check.stale ? 'stale' : check.status;
}

/**
 * The item that a claim stands or falls by. That is the newest, except that good news cannot talk over an
 * observation: an attested pass never replaces observed evidence, and nothing replaces a gate that fails.
 */
export function decidingEvidence(task: Task, claim: string, checks: CitedChecks): Evidence | undefined {
  let newest: Evidence | undefined;
  let observed: Evidence | undefined;
  for (let index = task.evidence.length - 1; index >= task.voided; index--) {
    const item = task.evidence[index];
    if (item?.claim !== claim) continue;
    const check = checkOf(item, checks);
    if (check?.gateId && check.status === 'failed') return item;
    newest ??= item;
    if (check) observed ??= item;
  }
  return newest?.status === 'passed' ? (observed ?? newest) : newest;
}

export const checkOf = ({ check }: Evidence, checks: CitedChecks) => (check ? checks[check] : undefined);

export const claimsPass = (task: Task, standards: Standards) =>
  task.claims.every((claim) => standingOf(task, claim, standards) === 'passed');

/** Whether a claim has lost its support. A check that only has to run again holds delivery, but reopens nothing. */
export const hasFallenClaim = (task: Task, standards: Standards) =>
  task.claims.some((claim) => !UNREFUTED.includes(standingOf(task, claim, standards)));

const UNREFUTED: Standing[] = ['passed', 'stale', 'pending'];

/** Whether a check must run again before it says anything about the files as they are. */
export const isDue = ({ stale, status }: CitedCheck) => stale || status === 'pending' || status === 'blocked';

/** The checks that the tasks' claims rest on, and that must run before they can pass. */
export function dueChecks(tasks: Task[], checks: CitedChecks): CitedCheck[] {
  if (!Object.values(checks).some(isDue)) return [];
  const deciding = tasks.flatMap((task) =>
    task.claims.flatMap((claim) => decidingEvidence(task, claim, checks) ?? []),
  );
  return unique(deciding.flatMap((item) => checkOf(item, checks) ?? [])).filter(isDue);
}

/** How an item of evidence stands now. Only the item that decides its claim follows later runs of its check. */
export function viewEvidence(task: Task, item: Evidence, checks: CitedChecks) {
  const check = checkOf(item, checks);
  const decides = decidingEvidence(task, item.claim, checks) === item;
  const voided = task.evidence.indexOf(item) < task.voided;
  const followed = decides ? check : undefined;
  return {
    check,
    decides,
    voided,
    status: followed?.status ?? item.status,
    stale: voided || followed?.stale === true,
  };
}
