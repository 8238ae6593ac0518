import type { ToolCall } from '../../calls/call.ts';
import { inconclusiveCause, type Outcome } from '../../calls/outcome.ts';
import type { SessionEvent } from '../../events.ts';
import { gateStatus } from '../../gates/gate.ts';
import { editedPaths } from '../../gates/runs.ts';
import { describeGateRun } from '../../gates/wording.ts';
import { type CommandFacts, commandFacts } from '../../shell/facts.ts';
import { digest } from '../../text/digest.ts';
import type { CitedCheck } from '../task/evidence.ts';
import type { WorkflowsContext } from './context.ts';

/** How a gate or a command last ended. */
export interface CheckRun {
  key: string;
  status: 'passed' | 'failed' | 'blocked' | 'pending';
  /** The session's count of edits when it ran. */
  edits: number;
  detail?: string;
}

export type History = Pick<WorkflowsContext, 'edits' | 'runs'>;

/** How many commands are remembered beside those that evidence cites. */
export const RECENT_RUNS = 50;

export const gateKey = (gateId: string) => `gate:${gateId}`;

/** The key of a call whose exit code could be evidence: a command in the workspace's root that the project decides. */
export function commandKey({ shell, cwd }: ToolCall): string | undefined {
  return shell && !hidesResult(shell) && cwd === undefined ? keyOf(shell) : undefined;
}

/**
 * Whether an event ages evidence. What a gate or a cited check leaves behind does not, but any other build or lint
 * may have rewritten the source.
 */
export function isEdit(context: WorkflowsContext, event: SessionEvent): boolean {
  if (editedPaths(event)) return true;
  const { lastCommand: key, gates } = context;
  if (event.type !== 'files.changed' || key === undefined) return false;
  return !isCited(context, key) && !gates.some(({ command }) => keyOf(commandFacts(command)) === key);
}

/** The edits and runs that a session knows of, after one more event. */
export function remember(context: WorkflowsContext, event: SessionEvent): History {
  const { edits, runs } = context;
  if (isEdit(context, event)) return { edits: edits + 1, runs };
  const run = runIn(event, edits);
  return { edits, runs: run ? withRun(context, run) : runs };
}

/** What a session's events show of the time before its first workflow, when the machine is not sent them. */
export function historyOf(context: WorkflowsContext, events: SessionEvent[]): History {
  let history: History = { edits: 0, runs: [] };
  for (const event of events) history = remember({ ...context, ...history }, event);
  return history;
}

function runIn(event: SessionEvent, edits: number): CheckRun | undefined {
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

const ENDS_IN_FILTER = /[|;] (cat|cut|head|sort|tail|tee|tr|uniq|wc)\b[^|;&]*$/;

/** Whether a command can exit with 0 though what it checks has failed. A script may be judged by `grep` or `diff`. */
function hidesResult({ fixedExit, check, exitIsAnswer, canonical }: CommandFacts): boolean {
  if (fixedExit) return true;
  if (!check) return ENDS_IN_FILTER.test(canonical) && !canonical.includes('pipefail');
  return !check.provesPass && !(check.kind === 'script' && exitIsAnswer);
}

const keyOf = ({ canonical }: { canonical: string }) => `command:${digest(canonical)}`;

const isCited = ({ workflows }: WorkflowsContext, key: string) =>
  workflows.some(({ context }) => key in context.checks);
