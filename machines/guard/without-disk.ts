import { type CallRequest, resolveRequest } from '../calls/call.ts';
import type { UserRule } from './feedforward.ts';
import { builtInAction, findingOf, type GuardFacts, strictest, userFindings } from './findings.ts';
import { hazardsOf, partOf } from './hazards.ts';

/**
 * What the guard finds in a call when there is no disk to ask, as in a recorded run: only the certain losses.
 *
 * @example
 * const request = { id: '1', tool: 'bash', args: { command: 'dropdb shop' } };
 * opinionOn(factsWithoutDisk(request, [])); // { decision: 'ask', rule: 'database-drop', … }
 */
export function factsWithoutDisk(request: CallRequest, userRules: UserRule[]): GuardFacts {
  const { command, args } = resolveRequest(request);
  const subject = { tool: request.tool, command, args };
  const findings = userFindings(userRules, subject);
  for (const step of command === undefined
    ? []
    : hazardsOf(command, { cwd: '/workspace/project', env: {} })) {
    if (!('rule' in step) || step.stake) continue;
    const action = builtInAction(step.rule, userRules, subject);
    if (action !== 'off') findings.push(findingOf(step.rule, action, partOf(step)));
  }
  return findings.length > 0 ? { findings: strictest(findings) } : {};
}
