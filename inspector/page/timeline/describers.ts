import type { ToolCall } from '../../../machines/calls/call.ts';
import type { Outcome } from '../../../machines/calls/outcome.ts';
import type { EventOf, SessionEvent } from '../../../machines/events.ts';
import { withoutQuoted } from '../../../machines/quotation.ts';
import type { Verdict } from '../../../machines/verdict.ts';
import { workflowDescribers } from '../console/describers.ts';
import type { Description } from './row.ts';

const step = (title: string, text?: string): Description => ({ title, text, category: 'steps' });
const proof = (title: string, text?: string, tone: Description['tone'] = 'accent'): Description => ({
  title,
  text,
  tone,
  category: 'evidence',
});

/** How the timeline words each event. One that has no line here gets a generic row. */
export const describers: { [Type in SessionEvent['type']]?: (event: EventOf<Type>) => Description } = {
  ...workflowDescribers,
  'session.started': ({ session }) => step('Session started', `${session.settings.mode} mode`),
  'session.resumed': () => step('Session resumed'),
  'session.forked': ({ from }) => step('Forked', `from ${from}`),
  'user.prompted': ({ text }) => ({ title: 'User', text, tone: 'info', category: 'other' }),
  'step.started': () => step('Step'),
  'turn.ended': () => step('Turn ended'),
  'stop.requested': () => step('Wants to stop'),
  'effect.started': ({ kind }) => step('Running', kind),
  'files.captured': () => step('Files captured'),
  'verification.requested': () => proof('Verify'),
  'call.judged': ({ call, verdict }) =>
    opposed(verdict, `${call.tool} ${subjectOf(call)}`) ?? {
      title: call.tool,
      text: subjectOf(call),
      tone: 'neutral',
      category: 'calls',
    },
  'call.finished': ({ call, outcome }) =>
    outcome.failed
      ? {
          title: `${call.tool} failed`,
          text: `${endingOf(outcome)} · ${outcome.output}`,
          tone: 'warn',
          category: 'failures',
        }
      : { title: `${call.tool} done`, text: outcome.output, category: 'calls' },
  'stop.judged': ({ verdict, unverified }) =>
    opposed(verdict, 'the stop') ??
    (unverified
      ? { title: 'Stopped unverified', text: unverified, tone: 'warn', category: 'failures' }
      : step('Stop allowed')),
  'notices.delivered': ({ notices, withheld = [] }) => ({
    title: notices.length > 0 ? 'Notice' : 'Notice withheld',
    text: [...notices, ...withheld].map(({ text }) => withoutQuoted(text)).join(' '),
    tone: 'info',
    category: 'notices',
  }),
  'gear.shifted': ({ gear, by }) => ({
    title: `Gear ${gear}`,
    text: `by ${by}`,
    tone: 'info',
    category: 'notices',
  }),
  'fault.occurred': ({ message }) => ({ title: 'Fault', text: message, tone: 'bad', category: 'failures' }),
  'effect.interrupted': ({ reason }) => ({
    title: 'Interrupted',
    text: reason,
    tone: 'warn',
    category: 'failures',
  }),
  'files.changed': ({ paths, by }) => ({
    title: 'Files changed',
    text: `${paths.join(', ')} by ${by}`,
    category: 'other',
  }),
  'checkpoint.taken': ({ id, label }) => ({ title: `Checkpoint ${id}`, text: label, category: 'other' }),
  'files.rolledBack': ({ paths }) => ({
    title: 'Rolled back',
    text: paths.join(', '),
    tone: 'info',
    category: 'other',
  }),
  'plan.approved': ({ plan }) => proof('Plan approved', plan),
  'loop.armed': ({ by }) => proof('Loop armed', `by ${by}`),
  'loop.resumed': ({ via }) => proof('Loop resumed', `via ${via}`),
  'loop.disarmed': ({ reason }) => proof('Loop disarmed', reason),
  'claim.proposed': ({ rootCause }) => proof('Claim', rootCause),
  'claim.settled': ({ id, status }) =>
    proof(`Claim ${id}`, status, status === 'corroborated' ? 'good' : 'warn'),
  'claim.advised': ({ strategy, pattern }) =>
    step('Advice', [strategy?.variant, pattern && `pattern ${pattern}`].filter(Boolean).join(', ') || 'none'),
  'gate.due': ({ gateId }) => step('Gate due', gateId),
  'hypotheses.proposed': ({ hypotheses }) =>
    proof('Hypotheses', hypotheses.map(({ text }) => text).join(' · ')),
  'challenge.finished': ({ hypotheses, problem }) =>
    proof('Challenger', problem ?? hypotheses.map(({ text }) => text).join(' · ')),
  'experiment.requested': ({ experimentCommand }) => proof('Experiment', experimentCommand),
  'experiment.finished': ({ outcome }) => proof('Experiment ran', `${endingOf(outcome)} · ${outcome.output}`),
  'gate.finished': ({ gateId, outcome }) =>
    proof(`Gate ${gateId}`, outcome.failed ? endingOf(outcome) : 'passed', outcome.failed ? 'warn' : 'good'),
};

export const subjectOf = ({ command, paths, args }: ToolCall) => command ?? paths?.join(', ') ?? args ?? '';

export function endingOf({ timedOut, exitCode, isError }: Outcome): string {
  if (timedOut) return 'timed out';
  if (exitCode !== null) return `exit ${exitCode}`;
  return isError ? 'error' : 'done';
}

function opposed({ decision, withheld }: Verdict, text: string): Description | undefined {
  if (decision === 'deny') return { title: 'Refused', text, tone: 'bad', category: 'refusals' };
  if (decision === 'ask') return { title: 'Asked about', text, tone: 'warn', category: 'refusals' };
  return (
    withheld && {
      title: withheld === 'deny' ? 'Would refuse' : 'Would ask',
      text,
      tone: 'warn',
      category: 'refusals',
    }
  );
}
