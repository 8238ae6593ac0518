import { randomUUID } from 'node:crypto';
import type { CallResult } from '../../machines/calls/outcome.ts';
import { quote } from '../../machines/shell/canonical.ts';
import type { Agent, Context, Execution } from './contract.ts';
import { toCallResult } from './results.ts';

/** Marks the calls that Steersman makes itself. No model can forge it. */
const OWN_RUN = Symbol('steersman');

export const isOwnRun = (execution: Execution) => execution.parent === OWN_RUN;

interface Run {
  command: string;
  workspace: string;
  timeoutMs: number;
  signal: AbortSignal;
}

/** Runs a command through the agent's own bash tool, so it meets the same sandbox, approvals and other plugins' guards. */
export async function runInAgentsShell(
  ctx: Context,
  agent: Agent,
  { command, workspace, timeoutMs, signal }: Run,
): Promise<CallResult> {
  const startedAt = performance.now();
  // The persistent shell of some presets takes neither a folder nor a timeout.
  const isPersistent = !ctx.tools.get('bash', agent)?.parameters.properties?.workdir;
  const timeout = isPersistent ? AbortSignal.timeout(timeoutMs) : undefined;
  const execution: Execution = {
    name: 'bash',
    callId: `steersman-${randomUUID()}`,
    parent: OWN_RUN,
    agent,
    signal: timeout ? AbortSignal.any([signal, timeout]) : signal,
    arguments: isPersistent
      ? { command: `(cd ${quote(workspace)} && bash -c ${quote(command)})` }
      : { command, description: 'A gate or an experiment, run by Steersman', workdir: workspace, timeoutMs },
  };
  const result = toCallResult(execution, await ctx.tools.execute(execution), startedAt);
  return timeout?.aborted ? { ...result, timedOut: true } : result;
}
