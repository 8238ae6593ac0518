import type { WorkflowContext } from '../../../machines/workflow/context.ts';
import { countSupport, deliveryChecks } from '../../../machines/workflow/delivery.ts';
import { Badge } from '../kit/badge.tsx';
import { CheckList } from './check-list.tsx';
import { Status } from './status.tsx';

interface Props {
  workflow: WorkflowContext;
}

export function Delivery({ workflow }: Props) {
  const { observed, attested } = countSupport(workflow);
  return (
    <section className="card" aria-label="Delivery gate">
      <header>
        <h3>Delivery gate</h3>
        <span className="faint">
          claims: {observed} observed, {attested} attested
        </span>
      </header>
      <CheckList
        checks={deliveryChecks(workflow).map((check) => ({
          ...check,
          status: check.passed ? 'pass' : 'fail',
        }))}
      />
    </section>
  );
}

export function Board({ workflow: { board, limits } }: Props) {
  return (
    <section className="card" aria-label="Board">
      <header>
        <h3>Board</h3>
        <span className="faint">
          {board.length} of {limits.workspaceCapacity} items in the J-workspace
        </span>
      </header>
      {board.length === 0 && <p className="faint">Nothing is posted.</p>}
      <ul className="rows">
        {board.map(({ id, kind, content, priority, sourceTaskId, scope, removalCondition }) => (
          <li key={id}>
            <p>
              <Badge tone="accent">{kind}</Badge> {content}
            </p>
            <p className="faint">
              {id} · priority {priority} · from {sourceTaskId} · scope: {scope} · remove: {removalCondition}
            </p>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function Models({ workflow: { models } }: Props) {
  return (
    <section className="card" aria-label="Competing models">
      <h3>Competing models</h3>
      {models.length === 0 && <p className="faint">None has been put up.</p>}
      <ul className="rows">
        {models.map(({ id, name, status, assumptions = [], prediction, falsifier, restates }) => (
          <li key={id}>
            <div className="line">
              <strong className="grow">{name}</strong>
              {restates && <Badge tone="warn">predicts the same as {restates}</Badge>}
              <Status of={status} />
            </div>
            <dl className="facts">
              {Object.entries({ assumes: assumptions.join(' · '), predicts: prediction, falsifier }).map(
                ([term, text]) =>
                  text && (
                    <div key={term}>
                      <dt>{term}</dt>
                      <dd>{text}</dd>
                    </div>
                  ),
              )}
            </dl>
          </li>
        ))}
      </ul>
    </section>
  );
}
