import type { ToolCall } from './calls/call.ts';
import type { Outcome } from './calls/outcome.ts';
import type { SessionEvent } from './events.ts';
import { gateStatus } from './gates/gate.ts';
import { excerpt } from './text/clip.ts';
import type { Verdict } from './verdict.ts';
import { workflowHeadline } from './workflow/session/headline.ts';

/** What an event says beyond its type, on one line for a person. An event with no wording here shows its fields. */
export function headline(event: SessionEvent): string {
  const ofWorkflow = workflowHeadline(event);
  if (ofWorkflow !== undefined) return ofWorkflow;
  switch (event.type) {
    case 'session.started':
      return `${event.session.settings.mode} mode in ${event.session.host}, at ${event.session.workspace}`;
    case 'user.prompted':
      return excerpt(event.text);
    case 'call.judged':
      return `${describeCall(event.call)} → ${describeVerdict(event.verdict)}`;
    case 'call.finished':
      return `${describeCall(event.call)} → ${describeOutcome(event.outcome)}`;
    case 'approval.requested':
      return excerpt(event.reason, 400);
    case 'stop.judged':
      return describeVerdict(event.verdict);
    case 'notices.delivered':
      return excerpt([...event.notices, ...(event.withheld ?? [])].map(({ text }) => text).join(' '), 300);
    case 'loop.armed':
      return `by ${event.by}, with gates ${event.gates.map(({ id }) => id).join(', ')}`;
    case 'claim.proposed':
      return `"${excerpt(event.rootCause)}": gate ${event.predictedGateId} will ${event.predictedOutcome ? 'pass' : 'fail'}`;
    case 'claim.settled':
      return `${event.id} ${event.status}, of kind ${event.kind}`;
    case 'hypotheses.proposed':
      return event.hypotheses.map(({ text }) => `"${excerpt(text)}"`).join(' or ');
    case 'challenge.finished':
      return excerpt(
        event.problem ??
          `the challenger offers ${event.hypotheses.map(({ text }) => `"${text}"`).join(' or ')}`,
        400,
      );
    case 'gate.finished':
      return `${event.gateId} ${gateStatus(event.outcome)}, run by ${event.ranBy}`;
    case 'experiment.finished':
      return `${excerpt(event.experimentCommand)} → ${describeOutcome(event.outcome)}`;
    case 'files.changed':
      return `by ${event.by}: ${excerpt(event.paths.join(', ')) || 'unknown files'}`;
    case 'checkpoint.taken':
      return `${event.id}, ${event.label}`;
    case 'files.rolledBack':
      return `for the ${event.by}: ${excerpt(event.paths.join(', ')) || 'nothing'}`;
    case 'step.started':
    case 'turn.ended':
      return '';
    default: {
      const { type: _type, at: _at, effect: _effect, ...fields } = event;
      const show = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value));
      return excerpt(
        Object.entries(fields)
          .map(([name, value]) => `${name}: ${show(value)}`)
          .join(', '),
        200,
      );
    }
  }
}

const describeCall = ({ tool, command, paths, args = '', subagent }: ToolCall) =>
  `${subagent ? 'subagent: ' : ''}${tool} ${excerpt(command ?? paths?.join(', ') ?? args, 80)}`;

function describeVerdict({ decision, withheld, machine, reason }: Verdict): string {
  return `${decision}${withheld ? ` (${withheld} withheld)` : ''}, ${machine}: ${excerpt(reason, 400)}`;
}

function describeOutcome({ exitCode, timedOut, isError, background }: Outcome): string {
  if (timedOut) return 'timed out';
  if (isError) return 'error';
  if (background) return 'in the background';
  return exitCode === null ? 'done' : `exit ${exitCode}`;
}
