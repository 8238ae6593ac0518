import colours from 'picocolors';
import type { SessionEvent } from '../../machines/events.ts';
import { headline } from '../../machines/headline.ts';
import { excerpt } from '../../machines/text/clip.ts';
import { printable } from '../../plugin/terminal.ts';

const INDENT = ' '.repeat(13);

const line = (who: string, paint: (text: string) => string, text: string) =>
  `  ${paint(who.padEnd(11))}${printable(text).replaceAll('\n', `\n${INDENT}`)}`;

const model = (text: string) => line('model', colours.cyan, text);

/** One journalled event as a line of the story, if it is part of it. */
export function narrate(event: SessionEvent): string | undefined {
  switch (event.type) {
    case 'user.prompted':
      return line('user', colours.bold, event.text);
    case 'call.judged': {
      const { call, verdict } = event;
      if (call.kind === 'own' || call.experiment) return undefined;
      const action = model(`${call.tool} ${excerpt(call.command ?? call.paths?.join(' ') ?? '', 80)}`);
      return verdict.decision === 'allow'
        ? action
        : `${action}\n${line('REFUSED', colours.red, withoutSyntax(verdict.reason))}`;
    }
    case 'claim.proposed':
      return `\n${model(`claims ${headline(event)}`)}`;
    case 'verification.requested':
      return model('asks for the gate to be run');
    case 'hypotheses.proposed':
      return `\n${model(['proposes rival hypotheses:', ...event.hypotheses.map(({ text }) => `- ${text}`)].join('\n'))}`;
    case 'experiment.requested':
      return model(`experiments: ${event.experimentCommand}`);
    case 'gate.finished':
      return event.ranBy === 'agent' ? line('', String, `| ${excerpt(event.outcome.output)}`) : undefined;
    case 'notices.delivered':
      return line(
        'steersman',
        colours.yellow,
        event.notices.map(({ text }) => withoutSyntax(text)).join('\n'),
      );
    case 'stop.judged':
      return event.verdict.decision === 'allow'
        ? undefined
        : line('REFUSED', colours.red, withoutSyntax(event.verdict.reason));
    default:
      return undefined;
  }
}

/** The model is also told the exact call to make next, which a reader can do without. */
const withoutSyntax = (text: string) =>
  text.replace(/falsification \{action: "(\w+)".*\}/g, 'falsification "$1"');
