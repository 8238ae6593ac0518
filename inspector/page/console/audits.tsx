import { auditChecks } from '../../../machines/audit/checks.ts';
import { type Brief, executionModeOf, type Packet } from '../../../machines/audit/context.ts';
import { renderPacket } from '../../../machines/audit/packet.ts';
import { type Pipeline, statusesOf } from '../../../machines/audit/pipeline.ts';
import { runFacts } from '../../../machines/audit/wording.ts';
import { Badge } from '../kit/badge.tsx';
import { Output } from '../kit/output.tsx';
import { CheckList } from './check-list.tsx';
import { Status, toneOf } from './status.tsx';

/** Every audit, the latest first. With none, nothing is shown as passed. */
export function Audits({ pipelines }: { pipelines: Pipeline[] }) {
  if (pipelines.length > 0)
    return pipelines.toReversed().map((pipeline) => <Audit key={pipeline.context.id} pipeline={pipeline} />);
  return (
    <section className="card" aria-label="Audits">
      <h3>Audits</h3>
      <p className="faint">No audit is planned.</p>
    </section>
  );
}

function Audit({ pipeline }: { pipeline: Pipeline }) {
  const { context } = pipeline;
  const { id, brief, trigger, requiredForGate, supersededBy, packets } = context;
  const traits = [
    `of ${brief.taskId} at prompt revision ${brief.promptRevision}`,
    executionModeOf(context) ?? 'no executor yet',
    requiredForGate ? 'required for delivery' : 'not required',
    trigger,
  ];
  return (
    <section className="card audit" aria-label={`Audit ${id}`}>
      <header>
        <h3 className="grow">Audit {id}</h3>
        {supersededBy ? (
          <Badge>superseded by {supersededBy}</Badge>
        ) : (
          Object.entries(statusesOf(pipeline)).map(([name, status]) => (
            <Badge key={name} tone={toneOf(status)}>
              {name}: {status}
            </Badge>
          ))
        )}
      </header>
      <p className="faint">{traits.filter(Boolean).join(' · ')}</p>
      <ul className="rows" aria-label="Packets">
        {packets.map((packet) => (
          <PacketRow key={packet.id} packet={packet} brief={brief} />
        ))}
      </ul>
      {!supersededBy && (
        <>
          <h4>Checks</h4>
          <CheckList checks={auditChecks(context)} />
        </>
      )}
    </section>
  );
}

function PacketRow({ packet: { id, role, run }, brief }: { packet: Packet; brief: Brief }) {
  const { observed, error, findings = [] } = run.context.report ?? {};
  return (
    <li>
      <div className="line">
        <strong className="grow">{role}</strong>
        {run.context.report && <Status of={observed ? 'observed' : 'attested'} />}
        <Status of={run.value} />
      </div>
      <p className="faint">{runFacts(run).join(' · ')}</p>
      {error && (
        <p className="refused" data-tone="bad">
          {error}
        </p>
      )}
      {findings.map((finding) => (
        <div key={finding.id} className="item">
          <p>
            <Status of={finding.severity} /> {finding.summary}
          </p>
          <p className="faint">
            Evidence: {finding.evidenceRef || 'none given'} · Recommended: {finding.recommendation}
          </p>
        </div>
      ))}
      <details>
        <summary className="faint">Packet {id}</summary>
        <Output text={renderPacket(brief, role)} />
      </details>
    </li>
  );
}
