import type { ToolCall } from '../calls/call.ts';
import type { Outcome } from '../calls/outcome.ts';
import { isEditing } from '../checks/edits.ts';
import { callStatus, checkStatus, neverRan } from '../checks/result.ts';
import { knowGate } from '../gates/gate.ts';
import { excerpt } from '../text/clip.ts';
import {
  ARMING_ROUNDS,
  failingFor,
  type Input,
  MAX_STALENESS,
  type ProgressContext,
  type Repeat,
  WEIGHTS,
} from './context.ts';
import { afterRun, checkRunBy, WHOLE } from './failures.ts';
import { appraise } from './memory.ts';

type Update = Partial<ProgressContext>;

const KEPT_REPEATS = 3;
const KEPT_SPENT = 16;

/** Takes in a call that ran. */
export function takeResult({ context, event }: Input): Update {
  if (event.type !== 'call.finished') return {};
  const { call, outcome } = event;
  const edits = context.edits + Number(isEditing(call) && !outcome.isError);
  const run = checkRunBy(context.gates, call);
  // The armed gate's own command comes again as `gate.finished`, which the loop must judge first.
  const isArmedGate = run?.view === WHOLE && run.command === context.gate?.canonical;
  if (!run || isArmedGate || neverRan(outcome) || outcome.background)
    return { ...weigh(context, call, outcome), edits };
  const status = callStatus(call, outcome);
  const failures = afterRun(context.failures, { ...run, status, result: outcome.digest }, edits);
  return { ...weigh(context, call, outcome), edits, failures };
}

/** Takes in a call that another machine refused, as if its tool had. */
export function takeRefusal({ context, event }: Input): Update {
  if (event.type !== 'call.judged') return {};
  const { call } = event;
  const outcome = { output: '', exitCode: null, isError: true, failed: true, digest: 'refused' };
  return weigh(context, call, outcome);
}

/** Takes in a run of the gate that this machine armed the loop with. */
export function takeGateRun({ context: { gate, failures, edits }, event }: Input): Update {
  if (event.type !== 'gate.finished' || event.gateId !== gate?.id) return {};
  const { outcome } = event;
  if (neverRan(outcome) || outcome.timedOut) return {};
  const run = { command: gate.canonical, view: WHOLE, status: checkStatus(outcome), result: outcome.digest };
  return { failures: afterRun(failures, run, edits) };
}

/** Makes a gate of the check that keeps failing, unless the settings have it already. */
export function chooseGate({ context }: Input): Update {
  const { gates, workspace } = context;
  const command = failingFor(context, ARMING_ROUNDS)?.command ?? '';
  const armings = context.armings + 1;
  const id = armings > 1 ? `stalled-check-${armings}` : 'stalled-check';
  return {
    armings,
    gate: gates.find(({ canonical }) => canonical === command) ?? knowGate({ id, command }, workspace),
  };
}

function weigh(context: ProgressContext, call: ToolCall, outcome: Outcome): Update {
  const { novelty, times, memory } = appraise(context.memory, call, outcome);
  const staleness = Math.min(Math.max(context.staleness + WEIGHTS[novelty], 0), MAX_STALENESS);
  if (novelty !== 'repeat') {
    // Whatever may have changed things may also have changed what an old call gives.
    const mayHaveChanged = times === 1 && (call.changes || call.kind === 'delegate') && !outcome.isError;
    const spent = mayHaveChanged ? [] : context.spent.filter((digest) => digest !== call.digest);
    return { memory, staleness, spent, refusals: Math.max(context.refusals - Number(novelty === 'new'), 0) };
  }
  const repeat: Repeat = { call: call.digest, name: nameOf(call), times, as: repeatedAs(call, outcome) };
  const repeats = [...context.repeats.filter((old) => old.call !== call.digest), repeat].slice(-KEPT_REPEATS);
  // An edit that is made again still changes the files, so reads and checks may follow it.
  const isSpent = (digest: string) =>
    repeat.as !== 'edit' || repeats.some((old) => old.call === digest && old.as === 'edit');
  const spent = [...new Set([...context.spent.filter(isSpent), call.digest])].slice(-KEPT_SPENT);
  const ignored =
    context.ignored + Number(context.notices.length === 0 && context.spent.includes(call.digest));
  return { memory, staleness, repeats, spent, ignored };
}

function repeatedAs(call: ToolCall, outcome: Outcome): Repeat['as'] {
  if (outcome.isError) return 'refusal';
  if (callStatus(call, outcome) === 'failed') return 'failure';
  return isEditing(call) ? 'edit' : 'result';
}

const nameOf = ({ tool, kind, command, paths, args = '' }: ToolCall) =>
  excerpt(command ?? `${tool} ${kind === 'edit' && paths ? paths.join(' ') : args}`, 80);
