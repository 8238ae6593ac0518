import { isEditing } from '../checks/edits.ts';
import type { EventOf } from '../events.ts';
import type { Settings } from '../settings/settings.ts';

export type Control = Settings['control'];

/** What the controller has measured of the results so far. */
export interface Signal {
  /** The exponentially filtered failure rate. */
  rate: number;
  /** Failures in a row. */
  streak: number;
  /** Results in a row with the rate at or below `deescalateAt`, since the last downshift. */
  calm: number;
  /** The latest results, oldest first: `x` failed, `e` was an edit that did not, `.` is any other. */
  window: string;
  results: number;
  failures: number;
  /** The latest calls, each as its digest, a space and its tool. */
  recent: string[];
  /** Calls that were among the `recent` ones already. */
  repeats: number;
  /** The tools that have given a result without error. */
  seenTools: string[];
}

export const NO_SIGNAL: Signal = {
  rate: 0,
  streak: 0,
  calm: 0,
  window: '',
  results: 0,
  failures: 0,
  recent: [],
  repeats: 0,
  seenTools: [],
};

export const CALM_RESULTS = 5;
const RECENT_CALLS = 20;
const OSCILLATING_SHARE = 0.7;
const FILLED_SHARE = 0.6;

export function measure(
  signal: Signal,
  { call, outcome }: EventOf<'call.finished'>,
  control: Control,
): Signal {
  const failure = outcome.failed ? 1 : 0;
  const rate = signal.rate + control.alpha * (failure - signal.rate);
  const key = `${call.digest} ${call.tool}`;
  return {
    rate,
    streak: failure ? signal.streak + 1 : 0,
    calm: rate <= control.deescalateAt ? signal.calm + 1 : 0,
    window: (signal.window + (failure ? 'x' : isEditing(call) ? 'e' : '.')).slice(-control.oscillationWindow),
    results: signal.results + 1,
    failures: signal.failures + failure,
    recent: [...signal.recent.slice(1 - RECENT_CALLS), key],
    repeats: signal.repeats + (signal.recent.includes(key) ? 1 : 0),
    seenTools:
      outcome.isError || signal.seenTools.includes(call.tool)
        ? signal.seenTools
        : [...signal.seenTools, call.tool],
  };
}

/** Whether most neighbouring results in a well-filled window differ. To edit between failing runs is ordinary work. */
export function oscillates({ window }: Signal, control: Control): boolean {
  if (window.length < Math.max(control.oscillationWindow * FILLED_SHARE, 2)) return false;
  const flips = window.match(/x(?=\.)|\.(?=x)/g)?.length ?? 0;
  return flips / (window.length - 1) >= OSCILLATING_SHARE;
}

/** The variety of the latest calls' tools, in bits. */
export function entropy({ recent }: Signal): number {
  const tools = recent.map((key) => key.slice(key.indexOf(' ') + 1));
  const shares = [...new Set(tools)].map(
    (tool) => tools.filter((other) => other === tool).length / tools.length,
  );
  return shares.reduce((bits, share) => bits - share * Math.log2(share), 0);
}
