import type { ReactNode } from 'react';
import type { Insights } from '../../../../machines/learning/insights/insights.ts';
import { describeDuration, describeRate } from '../../../../machines/learning/insights/wording.ts';
import type { Rate } from '../../../../machines/learning/statistics.ts';
import { Badge, type Tone } from '../../kit/badge.tsx';
import { projectOf } from '../../kit/format.ts';

interface Props {
  insights: Insights;
  /** Rows come from several projects, so each names its own. */
  byProject: boolean;
}

interface Column<Row> {
  name: string;
  cell?(row: Row): ReactNode;
  /** In place of a cell: a figure, which is set flush right. */
  figure?(row: Row): number | string;
}

const MAX_ROWS = 100;

const projectColumn = (shown: boolean): Column<{ project: string }>[] =>
  shown
    ? [{ name: 'Project', cell: ({ project }) => <span title={project}>{projectOf(project)}</span> }]
    : [];

export const Gates = ({ insights, byProject }: Props) => (
  <Section
    title="Gates"
    none="No session has had a gate."
    rows={insights.gates}
    columns={[
      ...projectColumn(byProject),
      {
        name: 'Gate',
        cell: ({ id, milestone }) => (
          <>
            <strong>{id}</strong> {milestone && <Badge>milestone</Badge>}
          </>
        ),
      },
      { name: 'Command', cell: ({ command }) => <code>{command}</code> },
      { name: 'Runs', figure: ({ runs }) => runs },
      { name: 'Failure rate', cell: ({ failureRate }) => <RateBar rate={failureRate} tone="warn" /> },
      { name: 'Mean cost', figure: ({ meanMs }) => describeDuration(meanMs) },
      { name: 'Total cost', figure: ({ totalMs }) => describeDuration(totalMs) },
    ]}
  />
);

export const Claims = ({ insights }: Props) => (
  <Section
    title="Kinds of claim"
    none="No gate has settled a claim."
    rows={insights.claims}
    columns={[
      { name: 'Kind', cell: ({ kind }) => kind },
      { name: 'Settled', figure: ({ falsified }) => falsified.of },
      { name: 'Falsified', cell: ({ falsified }) => <RateBar rate={falsified} tone="bad" /> },
    ]}
  />
);

export const Strategies = ({ insights }: Props) => (
  <Section
    title="After a falsified claim"
    none="No inquiry has ended."
    rows={insights.strategies}
    columns={[
      { name: 'Kind', cell: ({ kind }) => kind },
      { name: 'Strategy', cell: ({ variant }) => variant },
      { name: 'Inquiries', figure: ({ recovered }) => recovered.of },
      { name: 'Recovered', cell: ({ recovered }) => <RateBar rate={recovered} tone="good" /> },
    ]}
  />
);

export const Patterns = ({ insights, byProject }: Props) => (
  <Section
    title="Failure patterns, by sessions"
    none="No cause has been falsified again and again."
    rows={insights.patterns}
    columns={[
      ...projectColumn(byProject),
      { name: 'Cause, in a model’s words', cell: ({ rootCause }) => <q>{rootCause}</q> },
      { name: 'Falsified', figure: ({ sessions }) => sessions },
      { name: 'Corroborated', figure: ({ corroborated }) => corroborated },
    ]}
  />
);

export const Checks = ({ insights, byProject }: Props) => (
  <Section
    title="Checks that agents run"
    none="No agent has run a check of its own accord."
    rows={insights.checks}
    columns={[
      ...projectColumn(byProject),
      { name: 'Command', cell: ({ command }) => <code>{command}</code> },
      { name: 'Sessions', figure: ({ sessions }) => sessions },
      { name: 'Runs', figure: ({ failureRate }) => failureRate.of },
      { name: 'Failure rate', cell: ({ failureRate }) => <RateBar rate={failureRate} tone="warn" /> },
    ]}
  />
);

function Section<Row>({
  title,
  none,
  rows,
  columns,
}: {
  title: string;
  none: string;
  rows: Row[];
  columns: Column<NoInfer<Row>>[];
}) {
  const classOf = ({ figure }: Column<Row>) => (figure ? 'number' : undefined);
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      {rows.length === 0 ? (
        <p className="faint">{none}</p>
      ) : (
        <table className="table">
          <thead>
            <tr>
              {columns.map((column) => (
                <th key={column.name} className={classOf(column)}>
                  {column.name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, MAX_ROWS).map((row) => (
              <tr key={JSON.stringify(row)}>
                {columns.map((column) => (
                  <td key={column.name} className={classOf(column)}>
                    {column.cell?.(row) ?? column.figure?.(row).toLocaleString()}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {rows.length > MAX_ROWS && (
        <p className="faint">Choose a project to see the other {rows.length - MAX_ROWS}.</p>
      )}
    </section>
  );
}

/** A rate as a point on a scale from 0 to 100%, inside its 95% interval. */
function RateBar({ rate, tone }: { rate: Rate; tone: Tone }) {
  const { estimate, hits, of } = rate;
  const at = (share: number) => `${share * 100}%`;
  return (
    <span className="rate-bar" data-tone={tone} title={`${hits} of ${of}`}>
      <svg aria-hidden="true">
        <line x2="100%" y1="50%" y2="50%" />
        {estimate && (
          <>
            <line className="interval" x1={at(estimate.low)} x2={at(estimate.high)} y1="50%" y2="50%" />
            <circle cx={at(estimate.value)} cy="50%" r={3.5} />
          </>
        )}
      </svg>
      <span className={estimate ? undefined : 'faint'}>{describeRate(rate)}</span>
    </span>
  );
}
