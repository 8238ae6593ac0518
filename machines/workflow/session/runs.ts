import type { ToolCall } from '../../calls/call.ts';
import { inconclusiveCause, type Outcome } from '../../calls/outcome.ts';
import type { SessionEvent } from '../../events.ts';
import { gateStatus } from '../../gates/gate.ts';
import { describeGateRun } from '../../gates/wording.ts';
import { digest } from '../../text/digest.ts';
import type { CitedCheck } from '../task/evidence.ts';
import type { WorkflowsContext } from './context.ts';

/** How a gate or a command last ended. */
export interface CheckRun {
  key: string;
  status: 'passed' | 'failed' | 'blocked';
  /** The session's count of edits when it ran. */
  edits: number;
  detail?: string;
}

/** How many commands are remembered beside those that evidence cites. */
export const RECENT_RUNS = 50;

export const gateKey = (gateId: string) => `gate:${gateId}`;

/** The key of a call whose exit code could be evidence: a command in the workspace's root that the project decides. */
export function commandKey({ shell, cwd }: ToolCall): string | undefined {
  return shell && !shell.fixedExit && cwd === undefined ? `command:${digest(shell.canonical)}` : undefined;
}

/** The run that an event shows, if it shows one. */
export function runIn(event: SessionEvent, edits: number): CheckRun | undefined {
  if (event.type === 'gate.finished')
    return toRun(gateKey(event.gateId), event.outcome, edits, () => describeGateRun(event));
  if (event.type !== 'call.finished' || event.outcome.background) return undefined;
  const { call, outcome } = event;
  const key = commandKey(call);
  const cause = () =>
    `Its last run ${inconclusiveCause(outcome) ? `says nothing: ${inconclusiveCause(outcome)}` : `exited with ${outcome.exitCode}`}.`;
  return key === undefined ? undefined : toRun(key, outcome, edits, cause);
}

export function withRun(context: WorkflowsContext, run: CheckRun): CheckRun[] {
  const runs = [...context.runs.filter(({ key }) => key !== run.key), run];
  const surplus = runs.length - RECENT_RUNS;
  return surplus > 0 ? runs.filter(({ key }, index) => index >= surplus || isCited(context, key)) : runs;
}

/**
 * What a command's own run wrote does not make that run stale. Once it is cited as a check, it makes no other stale
 * either, or two checks that each write a report could never both be current.
 */
export function sparedBy(context: WorkflowsContext, key: string): CheckRun[] {
  const { runs, edits } = context;
  const own = runs.find((run) => run.key === key);
  const isCheck = isCited(context, key);
  return runs.map((run) =>
    run === own || (isCheck && own && run.edits >= own.edits) ? { ...run, edits } : run,
  );
}

/** A check with its latest result. */
export function observe(
  { runs, edits }: WorkflowsContext,
  { key, gateId, command }: Pick<CitedCheck, 'key' | 'gateId' | 'command'>,
): CitedCheck {
  const run = runs.find((known) => known.key === key);
  return {
    key,
    gateId,
    command,
    status: run?.status ?? 'pending',
    stale: run !== undefined && run.edits < edits,
    detail: run?.detail,
  };
}

function toRun(key: string, outcome: Outcome, edits: number, detail: () => string): CheckRun {
  const status = gateStatus(outcome);
  if (status === 'passed') return { key, status, edits };
  return { key, status: status === 'failed' ? status : 'blocked', edits, detail: detail() };
}

const isCited = ({ workflows }: WorkflowsContext, key: string) =>
  workflows.some(({ context }) => key in context.checks);
