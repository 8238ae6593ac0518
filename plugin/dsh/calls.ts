import type { CallRequest } from '../../machines/calls/call.ts';
import type { SupervisedAgents } from './agents.ts';
import type { Context, Execution, ToolResult } from './contract.ts';
import { toCallResult } from './results.ts';
import { isOwnRun } from './shell.ts';

/** Judges each tool call before it runs, and reports its result. */
export function superviseCalls(ctx: Context, agents: SupervisedAgents): void {
  /** The calls that were let through, with when each was. */
  const admitted = new WeakMap<Execution, { request: CallRequest; startedAt: number }>();

  async function refusalOf(execution: Execution): Promise<string | undefined> {
    if (!execution.agent || isOwnRun(execution) || admitted.has(execution)) return undefined;
    const supervised = agents.of(execution.agent);
    const request = { id: execution.callId, tool: execution.name, args: execution.arguments };
    const verdict = await (await supervised.session).beforeCall(request, execution.signal);
    if (verdict.endsTurn) supervised.ending = verdict.reason;
    if (verdict.decision !== 'allow') return verdict.reason;
    admitted.set(execution, { request, startedAt: performance.now() });
    return undefined;
  }

  ctx.on(
    'tools/pre-execute',
    async (execution, next) => {
      const reason = await refusalOf(execution);
      return reason === undefined ? next() : { kind: 'deny', reason };
    },
    { prepend: true },
  );

  // A plugin that answers "allow" before us skips the listener above. Nothing skips this one and still runs the tool.
  ctx.on('tools/execute', async (execution, next) => {
    const message = await refusalOf(execution);
    if (message === undefined) return next();
    return { isError: true, error: { message }, content: [{ type: 'text', text: `Error: ${message}` }] };
  });

  ctx.on('tools/result', (execution, result) => {
    const call = admitted.get(execution);
    if (!execution.agent || !call) return;
    const callResult = toCallResult(execution, result, call.startedAt);
    const plan = approvedPlan(execution, result);
    agents.of(execution.agent).later(async (session) => {
      await session.afterCall(call.request, callResult);
      if (plan !== undefined) await session.planApproved(plan);
    });
  });
}

function approvedPlan({ name, arguments: args }: Execution, { value }: ToolResult): string | undefined {
  if (name !== 'exit_plan_mode' || (value as { approved?: boolean } | undefined)?.approved !== true)
    return undefined;
  return (args as { plan?: string }).plan ?? '';
}
