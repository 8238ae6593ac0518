import { excerpt } from '../../text/clip.ts';
import type { WorkflowContext } from '../context.ts';
import { openDependencies } from '../graph.ts';
import { listed } from '../lists.ts';
import { type Deviation, isBlocking, RESPONSES } from './deviations.ts';
import {
  type CitedCheck,
  type CitedChecks,
  checkOf,
  decidingEvidence,
  type Evidence,
  type Standards,
  standingOf,
  viewEvidence,
} from './evidence.ts';
import { nextState, type TaskState } from './machine.ts';
import type { Task } from './task.ts';

const REQUESTS = ['ready', 'running', 'blocked', 'verified'] as const;
const MAX_OBSTACLES = 5;

/** Why a task is not in the state that was asked for, and what would get it there. */
export function whyUnmoved(workflow: WorkflowContext, task: Task, wanted: TaskState): string {
  const lead = `Task "${task.id}" is ${task.state}, not ${wanted}`;
  const waiting = openDependencies(workflow.tasks, task);
  if (task.state === 'verified') return `${lead}: only failing evidence or a blocking deviation reopens it.`;
  if (waiting.length > 0) return `${lead}: first verify ${listed(waiting)}.`;
  const legal: TaskState[] = REQUESTS.filter(
    (to) =>
      nextState(task.state, { type: `${to}.requested`, dependenciesVerified: true, proven: true }) !==
      task.state,
  );
  if (!legal.includes(wanted)) return `${lead}: from there it can go to ${legal.join(' or ')}.`;
  return `${lead}. ${obstacles(task, workflow)}`;
}

/** What keeps a task's work from being proven, each with its remedy. */
export function obstacles(task: Task, standards: Standards): string {
  const all = [
    ...task.claims.flatMap((claim) => claimObstacle(task, claim, standards) ?? []),
    ...task.deviations.filter(isBlocking).map(deviationObstacle),
  ];
  const more = all.length > MAX_OBSTACLES ? [`There are ${all.length - MAX_OBSTACLES} more.`] : [];
  return [...all.slice(0, MAX_OBSTACLES), ...more].join('\n');
}

/** An item of evidence with its status, and whether that was observed or attested. */
export function describeEvidence(task: Task, item: Evidence, checks: CitedChecks): string {
  const { check, status, stale, voided } = viewEvidence(task, item, checks);
  const remarks = [
    check
      ? `observed by ${nameOf(check)}`
      : `attested: ${excerpt(item.method, 80)}, ${excerpt(item.artifact, 80)}`,
    item.reported && `reported as ${item.reported}`,
    status !== item.status && item.status !== 'pending' && `at first ${item.status}`,
    stale && (voided ? 'stale since a prompt edit' : 'stale since files changed'),
  ];
  return `${item.id}: ${status} (${remarks.filter(Boolean).join('; ')})`;
}

function claimObstacle(task: Task, claim: string, standards: Standards): string | undefined {
  const standing = standingOf(task, claim, standards);
  if (standing === 'passed') return undefined;
  const name = `Claim "${excerpt(claim, 300)}"`;
  if (standing === 'missing') return `${name} has no current evidence. Add some, with exactly that claim.`;
  if (standing === 'unobserved') {
    return `${name} is only attested, and this workflow requires observed evidence. Give a gateId or a command.`;
  }
  const item = decidingEvidence(task, claim, standards.checks);
  const check = item && checkOf(item, standards.checks);
  if (!check) return `${name} is attested as ${standing}. Add evidence once it passes.`;
  if (standing === 'pending') return `${name} is pending. Run \`${check.command}\` yourself, exactly so.`;
  if (standing === 'stale')
    return `${name} is stale: files changed after ${nameOf(check)} passed. Run \`${check.command}\` again.`;
  return `${name} is observed as ${standing}. Fix the cause, then run \`${check.command}\` again. ${check.detail}`;
}

const deviationObstacle = ({ id, severity, description, labels }: Deviation) =>
  `Deviation "${id}" (${severity}) is open: ${excerpt(description, 300)} [${labels.map((label) => `${label} ${RESPONSES[label]}`).join('; ')}] Then send it with resolved and a resolution.`;

const nameOf = ({ gateId, command }: CitedCheck) => (gateId ? `gate "${gateId}"` : `\`${excerpt(command)}\``);
