import type { WorkflowContext } from '../../../machines/workflow/context.ts';
import { unique } from '../../../machines/workflow/lists.ts';
import { type Deviation, RESPONSES } from '../../../machines/workflow/task/deviations.ts';
import { type Evidence, standingOf, viewEvidence } from '../../../machines/workflow/task/evidence.ts';
import type { Task } from '../../../machines/workflow/task/task.ts';
import { Badge } from '../kit/badge.tsx';
import { Output } from '../kit/output.tsx';
import { Status, toneOf } from './status.tsx';

interface Props {
  workflow: WorkflowContext;
  task: Task;
}

/** A task's claims, each with its evidence, and its deviations. */
export function TaskRecord({ workflow, task }: Props) {
  const claims = unique([...task.claims, ...task.evidence.map(({ claim }) => claim)]);
  return (
    <>
      <h4>Claims and evidence</h4>
      <ul className="rows" aria-label="Claims">
        {claims.map((claim) => (
          <li key={claim}>
            <div className="line">
              <strong className="grow">{claim}</strong>
              <Status of={task.claims.includes(claim) ? standingOf(task, claim, workflow) : 'not a claim'} />
            </div>
            {task.evidence
              .filter((item) => item.claim === claim)
              .reverse()
              .map((item) => (
                <EvidenceLine key={item.id} workflow={workflow} task={task} item={item} />
              ))}
          </li>
        ))}
      </ul>
      <h4>Deviations</h4>
      {task.deviations.length === 0 && <p className="faint">None.</p>}
      <ul className="rows" aria-label="Deviations">
        {task.deviations.map((deviation) => (
          <DeviationRow key={deviation.id} {...deviation} />
        ))}
      </ul>
    </>
  );
}

function EvidenceLine({ workflow, task, item }: Props & { item: Evidence }) {
  const { check, decides, status, stale } = viewEvidence(task, item, workflow.checks);
  const remarks = [
    item.artifact !== check?.command && item.artifact,
    item.reported && `reported as ${item.reported}`,
    status !== item.status && `at first ${item.status}`,
    `prompt ${item.promptRevision}`,
    !decides && !stale && 'no longer decides',
  ];
  return (
    <div className="item" data-decides={decides}>
      <div className="line">
        <span className="grow">
          <code className="faint">{item.id}</code> {check?.gateId && `gate ${check.gateId}: `}
          {check ? <code>{check.command}</code> : item.method}{' '}
          <span className="faint">· {remarks.filter(Boolean).join(' · ')}</span>
        </span>
        {stale && <Status of="stale" />}
        <Status of={check ? 'observed' : 'attested'} />
        <Badge tone={stale ? 'neutral' : toneOf(status)}>{status}</Badge>
      </div>
      {decides && check?.detail && <Output text={check.detail} />}
    </div>
  );
}

function DeviationRow({ id, labels, severity, description, resolved, resolution }: Deviation) {
  return (
    <li>
      <div className="line">
        <code className="grow">{id}</code>
        {labels.map((label) => (
          <Badge key={label} title={RESPONSES[label]}>
            {label} {RESPONSES[label].split(':')[0]}
          </Badge>
        ))}
        <Status of={severity} />
        <Status of={resolved ? 'resolved' : 'open'} />
      </div>
      <p>{description}</p>
      {resolution && <p className="faint">Resolution: {resolution}</p>}
    </li>
  );
}
