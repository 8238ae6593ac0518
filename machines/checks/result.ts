import type { ToolCall } from '../calls/call.ts';
import type { Outcome } from '../calls/outcome.ts';

/**
 * What a result shows. `masked` is exit code 0 from a command that hides its check's own, and `unknown` comes from
 * a host that reports no exit code.
 */
export type RunStatus = 'passed' | 'failed' | 'masked' | 'unknown';

/** How runtimes, compilers and test runners say that something failed. */
const FAILURE = new RegExp(
  [
    /^(?:E +)?[\w.]*(?:Error|Exception)\b/,
    /^(?: *|--- )(?:FAIL(?:ED|URE)?\b|not ok\b|panic:|fatal:|error\b|ERROR\b|npm (?:ERR!|error))/,
    /: (?:fatal )?error\b|command not found|No such file or directory/,
    /\b[1-9]\d{0,6} (?:failed|failing|failures?)\b|^[#ℹ] fail [1-9]/,
  ]
    .map((pattern) => pattern.source)
    .join('|'),
  'm',
);

/** The exit code decides. The output is read only for a failure, and only where the exit code cannot tell. */
export function checkStatus(outcome: Outcome, provesPass = true): RunStatus {
  if (outcome.failed) return 'failed';
  if (outcome.exitCode !== null && provesPass) return 'passed';
  if (FAILURE.test(outcome.output)) return 'failed';
  return outcome.exitCode === null ? 'unknown' : 'masked';
}

/** The same for any call. What a read prints is a file's text, and so never a failure. */
export function callStatus({ shell, changes }: ToolCall, outcome: Outcome): RunStatus {
  if (shell && (changes || shell.check)) return checkStatus(outcome, shell.check?.provesPass);
  return outcome.failed ? 'failed' : 'passed';
}

/** Whether a command never got as far as checking anything. */
export const neverRan = ({ isError, exitCode }: Outcome) =>
  Boolean(isError) || exitCode === 126 || exitCode === 127;
