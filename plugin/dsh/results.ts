import type { CallResult } from '../../machines/calls/outcome.ts';
import type { Execution, TextBlock, ToolResult } from './contract.ts';

interface BashValue {
  kind?: 'foreground' | 'background';
  exitCode: number | null;
  signal?: string | null;
  timedOut: boolean;
  stdout: { text: string };
  stderr: { text: string };
}

/** Translates a tool's result. To the host, a failed or timed-out command is no error: that is in its value. */
export function toCallResult(
  { name }: Execution,
  { isError, value, content }: ToolResult,
  startedAt: number,
): CallResult {
  const durationMs = Math.round(performance.now() - startedAt);
  if (isError) return { output: textOf(content), isError, durationMs };
  if (name === 'bash' && typeof value === 'string') return { ...fromPersistentShell(value), durationMs };

  const bash = value as BashValue | null;
  if (bash?.kind === 'background') return { output: textOf(content), background: true, durationMs };
  if (bash?.kind !== 'foreground' || !bash.stdout) return { output: textOf(content), durationMs };
  const output = [bash.stdout.text, bash.stderr.text].filter(Boolean).join('\n');
  if (bash.timedOut) return { output, timedOut: true, durationMs };
  // A shell reports a death by signal as 128 plus its number, and so a crash counts as a failure.
  return { output, exitCode: bash.exitCode ?? 128, durationMs };
}

function fromPersistentShell(output: string): CallResult {
  if (output.startsWith('Your command timed out after')) return { output, timedOut: true };
  const marker = /\[exit code: (\d+)\]\s*$/.exec(output.slice(-40));
  return { output, exitCode: Number(marker?.[1] ?? 0) };
}

export const textOf = (content: TextBlock[]) => content.map(({ text = '' }) => text).join('\n');
