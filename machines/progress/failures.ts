import type { ToolCall } from '../calls/call.ts';
import { isNamed } from '../checks/check.ts';
import type { RunStatus } from '../checks/result.ts';
import { gateRunBy, type KnownGate } from '../gates/gate.ts';
import { quote } from '../shell/canonical.ts';

/** A check that fails, and has not failed in a new way for `rounds` rounds of edits. */
export interface Failure {
  command: string;
  rounds: number;
  /** How many edits there had been at its last run. */
  edits: number;
  /** The digests of its failures, and of the calls that showed them: a pipe changes what a run prints. */
  results: string[];
  views: string[];
}

/** One run of a check. */
export interface CheckRun {
  command: string;
  view: string;
  status: RunStatus;
  result: string;
}

/** The view of a run of the check's own command. */
export const WHOLE = 'whole';

const KEPT_FAILURES = 4;
const KEPT_RESULTS = 16;

/** The run of a configured gate or of a named check that a call makes. */
export function checkRunBy(
  gates: KnownGate[],
  call: ToolCall,
): Pick<CheckRun, 'command' | 'view'> | undefined {
  const gate = gateRunBy(gates, call);
  if (gate) return { command: gate.canonical, view: WHOLE };
  const { check, canonical } = call.shell ?? {};
  if (!isNamed(check) || !check.command) return undefined;
  const command = call.cwd === undefined ? check.command : `cd ${quote(call.cwd)} && ${check.command}`;
  return { command, view: command === canonical ? WHOLE : call.digest };
}

/** The failing checks after a run, with the one that ran last. A pass or a new failure starts its count again. */
export function afterRun(failures: Failure[], run: CheckRun, edits: number): Failure[] {
  const { command, view, result } = run;
  const known = failures.find((failure) => failure.command === command);
  const others = failures.filter((failure) => failure !== known).slice(1 - KEPT_FAILURES);
  if (run.status !== 'failed') {
    // A filter that has never shown the failure may just be hiding it.
    const isTelling = run.status === 'passed' || view === WHOLE || known?.views.includes(view);
    return isTelling ? failures.filter((failure) => failure !== known) : failures;
  }
  const round = Number(edits > (known?.edits ?? 0));
  const rounds = !known || failsAnew(known, run) ? round : known.rounds + round;
  const results = [...new Set([...(known?.results ?? []), result])].slice(-KEPT_RESULTS);
  const views = [...new Set([...(known?.views ?? []), view])].slice(-KEPT_RESULTS);
  return [...others, { command, rounds, edits, results, views }];
}

const failsAnew = ({ views, results }: Failure, { view, result }: CheckRun) =>
  views.includes(view) && !results.includes(result);
