import { capture } from '../text/capture.ts';
import { digest } from '../text/digest.ts';
import { withoutNoise } from './noise.ts';

/** How a call or a command ended, as a host reports it. */
export interface CallResult {
  output: string;
  /** Null or absent when the host does not know it. */
  exitCode?: number | null;
  /** The tool itself refused or broke. */
  isError?: boolean;
  timedOut?: boolean;
  /** The command goes on in the background, so this is not its result. */
  background?: boolean;
  durationMs?: number;
}

/** A result as the machines and the journal know it. */
export interface Outcome extends CallResult {
  exitCode: number | null;
  /** A tool error, a timeout, or a non-zero exit that is not an answer. */
  failed: boolean;
  /** Equal for results that differ only in noise, such as timings. */
  digest: string;
}

/** How much of an output's head and tail goes into its digest. */
const DIGEST_REACH = 8000;

/** Judges a result and caps its output at `cap` characters. */
export function describeResult(result: CallResult, cap: number, exitIsAnswer = false): Outcome {
  const { output, exitCode = null, isError, timedOut, background, durationMs } = result;
  const badExit = exitCode !== null && exitCode !== 0 && !(exitIsAnswer && exitCode === 1);
  const ends =
    output.length > 2 * DIGEST_REACH ? output.slice(0, DIGEST_REACH) + output.slice(-DIGEST_REACH) : output;
  return {
    isError,
    timedOut,
    background,
    durationMs,
    exitCode,
    failed: Boolean(isError || timedOut || badExit),
    digest: digest(`${exitCode} ${withoutNoise(ends)}`),
    output: capture(output, cap),
  };
}

/** Why a command's result says nothing about the code, if so. */
export function inconclusiveCause(outcome: Outcome): string | undefined {
  if (outcome.timedOut) return 'it timed out';
  if (outcome.isError) return 'it could not be run';
  if (outcome.exitCode === 126 || outcome.exitCode === 127) return 'its program is missing or not executable';
  if (outcome.exitCode === null) return 'its exit code is unknown';
  return undefined;
}
