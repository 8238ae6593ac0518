import { expect } from 'vitest';
import { workflowOf } from '../../../../actors/session/workflows.ts';
import { GATES } from '../../../harness/place.ts';
import { attested, plan } from '../../../machines/workflow/fixture.ts';
import { openAgent } from '../../fixture.ts';

/** An agent in a real session with the gate `test`, which has started a workflow unless `start` is false. */
export async function openWorkflow({ start = {}, settings = { gateRegistry: GATES }, ...options } = {}) {
  const agent = await openAgent({ settings, ...options });
  const { session } = agent;
  async function tool(name: string, args = {}, signal?) {
    const { text, isError } = await session.callTool(`cybersyn_${name}`, args, signal);
    expect(isError, text).toBe(false);
    expect(text).toMatch(/revision \d+: (PASS|HOLD).*\nNext: \S/);
    return text;
  }
  /** Gives the cause, having checked that nothing was journalled. */
  async function refusal(name: string, args = {}) {
    const { seq } = session.recorder.head;
    const { text, isError } = await session.callTool(`cybersyn_${name}`, args);
    expect([isError, session.recorder.head.seq], text).toEqual([true, seq]);
    return text;
  }
  if (start) await tool('start', plan(start));
  return {
    ...agent,
    tool,
    refusal,
    verifyTask: (taskId: string, ...evidence) =>
      tool('task_update', {
        taskId,
        status: 'verified',
        evidence: evidence.length > 0 ? evidence : [attested()],
      }),
    workflow: () => workflowOf(session),
  };
}
