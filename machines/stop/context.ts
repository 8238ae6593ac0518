import type { ToolCall } from '../calls/call.ts';
import type { Outcome } from '../calls/outcome.ts';
import { isNamed } from '../checks/check.ts';
import type { CheckKind } from '../checks/programs.ts';
import { callStatus, checkStatus, neverRan, type RunStatus } from '../checks/result.ts';
import type { SessionEvent, SessionInfo } from '../events.ts';
import type { Gate } from '../gates/gate.ts';
import { aged, editedPaths, type GateRuns, withRun } from '../gates/runs.ts';
import { describeGateRun } from '../gates/wording.ts';
import { clip, excerpt } from '../text/clip.ts';

/** A run of a check that the agent chose itself. */
export interface SeenCheck {
  kind: CheckKind;
  /** The whole command as it ran, and the check alone. */
  ran: string;
  command?: string;
  status: RunStatus | 'unfinished';
  exitCode: number | null;
  digest: string;
  /** Kept only of a failure. */
  output: string;
  /** The code that has been edited since. It is empty when the files are unknown. */
  editedSince?: string[];
}

export interface StopContext {
  workspace: string;
  /** The gates that must pass before a turn with edits ends. */
  gates: Gate[];
  /** With gates in the user's own settings, they alone say whether the work is verified. */
  trustsGates: boolean;
  runs: GateRuns;
  /** What to tell the agent about each gate whose last run did not pass. */
  complaints: Record<string, string>;
  /** The agent's last check, after the failed test run that a passing build or lint must not hide. */
  checks: SeenCheck[];
  /** The gate that a stall made of one of the agent's checks. */
  stallGate?: Gate;
  /** A check has just ended, so a change that is seen now was made by the same command, and before it. */
  justChecked: boolean;
  /** Stops asked for in the whole session. */
  stops: number;
  /** Why the last turn with edits ended unverified. */
  unverified?: string;
}

/** What a guard or an action gets. */
export interface Input {
  context: StopContext;
  event: SessionEvent;
}

const QUOTED_CHARS = 800;
const NAMED_PATHS = 3;

/** Strict mode runs a gate for each claim, so at a stop it adds only the milestones. */
export function initialContext({
  settings: { mode, gateRegistry },
  workspace,
  parent,
  learned,
}: SessionInfo): StopContext {
  return {
    workspace,
    gates: parent ? [] : gateRegistry.filter((gate) => gate.milestone || mode !== 'strict'),
    trustsGates: gateRegistry.some(({ id }) => !learned?.added.includes(id)),
    runs: {},
    complaints: {},
    checks: [],
    justChecked: false,
    stops: 0,
  };
}

/** Marks every result so far as older than an edit. */
export function afterEdit({ context, event }: Input): Partial<StopContext> {
  const { runs, checks, workspace } = context;
  const justChecked = context.justChecked && event.type === 'files.changed' && event.by === 'agent';
  const relative = (editedPaths(event) ?? [])
    .slice(0, NAMED_PATHS)
    .map((path) => path.replace(`${workspace}/`, ''));
  const age = (check: SeenCheck): SeenCheck => ({
    ...check,
    editedSince: [...new Set([...(check.editedSince ?? []), ...relative])].slice(0, NAMED_PATHS),
  });
  return {
    justChecked: false,
    runs: aged(runs),
    checks: checks.map((check, index) => (justChecked && index === checks.length - 1 ? check : age(check))),
  };
}

/** Takes in a gate's result. */
export function afterGate({ context, event }: Input): Partial<StopContext> {
  if (event.type !== 'gate.finished') return {};
  const { stallGate, runs, complaints, checks } = context;
  const { gateId, outcome } = event;
  const update = {
    runs: withRun(runs, event),
    complaints: { ...complaints, [gateId]: describeGateRun(event) },
  };
  if (gateId !== stallGate?.id || neverRan(outcome)) return update;
  const { command } = stallGate;
  return {
    ...update,
    checks: withCheck(checks, seen({ kind: 'test', ran: command, command }, checkStatus(outcome), outcome)),
  };
}

/** The check that a call ran, if it ran one. */
export function checkIn(call: ToolCall, outcome: Outcome): SeenCheck | undefined {
  const check = call.shell?.check;
  if (!isNamed(check) || neverRan(outcome)) return undefined;
  const named = { kind: check.kind, ran: excerpt(call.command ?? '', 200), command: check.command };
  return seen(named, callStatus(call, outcome), outcome);
}

export function withCheck(checks: SeenCheck[], check: SeenCheck): SeenCheck[] {
  const last = checks.at(-1);
  // A piped run takes nothing away from a pass that still stands.
  if (check.status === 'masked' && last?.status === 'passed' && !last.editedSince) return checks;
  const failedTests = checks.filter(({ kind, status }) => kind === 'test' && status === 'failed');
  return check.kind === 'test' ? [check] : [...failedTests, check];
}

/** Forgets a check whose script the call removes, as an agent does with one that it wrote for the occasion. */
export function withoutRemoved(checks: SeenCheck[], call: ToolCall): SeenCheck[] {
  const removed = (call.shell?.writers ?? [])
    .filter((part) => part.startsWith('rm '))
    .flatMap((part) => part.split(' ').filter((word) => /\.\w+$/.test(word)));
  return checks.filter(({ command = '' }) => !command.split(' ').some((word) => removed.includes(word)));
}

function seen(
  named: Pick<SeenCheck, 'kind' | 'ran' | 'command'>,
  status: RunStatus,
  outcome: Outcome,
): SeenCheck {
  const { exitCode, digest, timedOut, background } = outcome;
  return {
    ...named,
    exitCode,
    digest,
    status: timedOut || background ? 'unfinished' : status,
    output: status === 'failed' ? clip(outcome.output, QUOTED_CHARS) : '',
  };
}
