import type { ReactNode } from 'react';
import type { ToolCall } from '../../../machines/calls/call.ts';
import type { Outcome } from '../../../machines/calls/outcome.ts';
import type { Notice } from '../../../machines/concern.ts';
import type { Verdict } from '../../../machines/verdict.ts';
import { useRow } from '../data/positions.ts';
import { Boundary } from '../kit/boundary.tsx';
import { clock } from '../kit/format.ts';
import { JsonTree } from '../kit/json-tree.tsx';
import { Output } from '../kit/output.tsx';
import type { ViewProps } from '../view.ts';
import { endingOf, subjectOf } from './describers.ts';
import type { Row } from './row.ts';

/** The event at the position. For a refusal that is the call, the machine, its state and the reason. */
export function EventDetail({ session, at }: ViewProps) {
  const row = useRow(session, at);
  const raw = row?.event ? <JsonTree value={row.event} /> : <Output text={row?.body ?? ''} />;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it.
    <section className="detail" aria-label="Event" data-tone={row?.tone} tabIndex={0} key={at}>
      <header>
        <h2>{row?.title}</h2>
        {row?.title !== row?.event?.type && <code className="faint text">{row?.event?.type}</code>}
        <time className="faint">{typeof row?.event?.at === 'number' && clock(row.event.at)}</time>
      </header>
      <Boundary fallback={raw}>{row?.event ? <Facts event={row.event} raw={raw} /> : raw}</Boundary>
    </section>
  );
}

interface Known {
  call?: ToolCall;
  verdict?: Verdict;
  outcome?: Outcome;
  notices?: Notice[];
  withheld?: Notice[];
}

/** Fields that are shown in a way of their own, or that say nothing to a person. */
const NO_PLAIN_ROW = ['type', 'at', 'cursor', 'call', 'verdict', 'outcome', 'notices', 'withheld'];

function Facts({ event, raw }: { event: NonNullable<Row['event']>; raw: ReactNode }) {
  const { call, verdict, outcome, notices, withheld = [] } = event as Known;
  const rows: [string, ReactNode][] = [];
  if (call) rows.push(['Call', <code key="call">{`${call.tool} ${subjectOf(call)}`}</code>]);
  if (verdict) {
    rows.push(['Machine', `${verdict.machine}${verdict.rule ? `, rule ${verdict.rule}` : ''}`]);
    rows.push(['State', <code key="state">{verdict.state}</code>], ['Reason', verdict.reason]);
  }
  for (const { kind, text } of notices ? [...notices, ...withheld] : []) rows.push([kind, text]);
  for (const [name, value] of Object.entries(event)) {
    if (!NO_PLAIN_ROW.includes(name))
      rows.push([
        name,
        typeof value === 'object' && value ? <JsonTree key={name} value={value} /> : `${value}`,
      ]);
  }
  if (outcome) rows.push(['Result', endingOf(outcome)]);
  return (
    <>
      <dl className="facts">
        {rows.map(([name, value]) => (
          <div key={name}>
            <dt>{name.replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      {outcome && <Output text={outcome.output} />}
      <details>
        <summary>As recorded</summary>
        {raw}
      </details>
    </>
  );
}
