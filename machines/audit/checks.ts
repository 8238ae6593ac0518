import { independenceOf, type PipelineContext } from './context.ts';
import type { RunReport } from './inputs.ts';
import { isOpen } from './run.ts';

export interface AuditCheck {
  id: string;
  status: 'pass' | 'fail' | 'unmeasured' | 'not-applicable';
  detail: string;
}

type Reading = Omit<AuditCheck, 'id'>;

/** Keeps `0.9 - 0.85` from exceeding `0.05`. */
const TOLERANCE = 1e-9;

/** The seven checks of whether an audit ran soundly. */
export function operationalChecks(pipeline: PipelineContext): AuditCheck[] {
  const { maximumTotalTokens, maximumDurationMs } = pipeline.thresholds;
  return [
    { id: 'context_independence', ...independence(pipeline) },
    { id: 'prompt_freshness', ...freshness(pipeline) },
    { id: 'role_completion', ...(unsettled(pipeline) ?? completion(pipeline)) },
    { id: 'run_failure_ratio', ...(unsettled(pipeline) ?? failures(pipeline)) },
    { id: 'evidence_grounding', ...(unsettled(pipeline) ?? grounding(pipeline)) },
    { id: 'token_budget', ...spending(pipeline, 'totalTokens', maximumTotalTokens, 'tokens') },
    { id: 'duration_budget', ...spending(pipeline, 'durationMs', maximumDurationMs, 'ms') },
  ];
}

/** The one check of whether an audit was any good. */
export function qualityCheck(pipeline: PipelineContext): AuditCheck {
  return { id: 'quality_regression', ...quality(pipeline) };
}

export const auditChecks = (pipeline: PipelineContext) => [
  ...operationalChecks(pipeline),
  qualityCheck(pipeline),
];

function independence(pipeline: PipelineContext): Reading {
  const answers = pipeline.packets.map((packet) => independenceOf(pipeline, packet));
  if (answers.includes(false))
    return judged(false, 'An auditor is not known to have had a context of its own.');
  if (answers.includes(undefined)) return unmeasured('It follows from who runs the audit.');
  const observed = pipeline.packets.every(({ run }) => run.context.report?.observed);
  return judged(true, observed ? 'Observed: each auditor was a fresh subagent.' : 'Attested, not observed.');
}

function freshness({ stale, brief }: PipelineContext): Reading {
  return judged(
    !stale,
    stale
      ? 'A prompt that the audited task rests on has changed.'
      : `Prompt revision ${brief.promptRevision} is current.`,
  );
}

function completion(pipeline: PipelineContext): Reading {
  const done = completed(pipeline).length;
  const planned = pipeline.packets.length;
  const least = pipeline.thresholds.minimumCompletionRatio;
  return judged(
    done / planned >= least - TOLERANCE,
    `${done} of ${planned} roles completed (least: ${least}).`,
  );
}

function failures(pipeline: PipelineContext): Reading {
  const all = attempts(pipeline);
  const lost = all.filter(({ status }) => status !== 'completed').length;
  const most = pipeline.thresholds.maximumFailureRatio;
  return judged(
    lost / all.length <= most + TOLERANCE,
    `${lost} of ${all.length} attempts failed or were cancelled (most: ${most}).`,
  );
}

function grounding(pipeline: PipelineContext): Reading {
  const findings = completed(pipeline).flatMap((report) => report.findings ?? []);
  const cited = findings.filter(({ evidenceRef }) => evidenceRef.trim() !== '').length;
  return judged(cited === findings.length, `${cited} of ${findings.length} findings cite evidence.`);
}

function spending(
  pipeline: PipelineContext,
  figure: 'totalTokens' | 'durationMs',
  budget: number | undefined,
  unit: string,
): Reading {
  if (budget === undefined) return { status: 'not-applicable', detail: 'No budget is set.' };
  const total = sum(attempts(pipeline).map((report) => report[figure]));
  if (total === undefined) return unsettled(pipeline) ?? unmeasured(`An attempt has no ${figure}.`);
  return unsettled(pipeline) ?? judged(total <= budget, `${total} of ${budget} ${unit}.`);
}

function quality(pipeline: PipelineContext): Reading {
  const { baselineQualityScore: baseline, maximumQualityDrop: most } = pipeline.thresholds;
  if (baseline === undefined) return { status: 'not-applicable', detail: 'No baseline is set.' };
  const scores = completed(pipeline).map((report) => report.qualityScore);
  const total = sum(scores);
  if (scores.length === 0) return unsettled(pipeline) ?? unmeasured('No packet was completed.');
  if (total === undefined)
    return unsettled(pipeline) ?? unmeasured('A completed packet has no qualityScore.');
  const mean = total / scores.length;
  const detail = `The mean score is ${Number(mean.toFixed(3))}; it may be ${most} below ${baseline}.`;
  return unsettled(pipeline) ?? judged(baseline - mean <= most + TOLERANCE, detail);
}

function unsettled({ packets }: PipelineContext): Reading | undefined {
  const open = packets.filter(({ run }) => isOpen(run)).length;
  return open > 0 ? unmeasured(`${open} of ${packets.length} packets are open.`) : undefined;
}

const attempts = ({ packets }: PipelineContext): RunReport[] =>
  packets.flatMap(({ run: { context } }) => context.earlier.concat(context.report ?? []));

const completed = (pipeline: PipelineContext) =>
  attempts(pipeline).filter(({ status }) => status === 'completed');

/** A sum with a figure missing is no sum. */
const sum = (figures: (number | undefined)[]) =>
  figures.every((figure) => figure !== undefined)
    ? figures.reduce((total, figure) => total + figure, 0)
    : undefined;

const judged = (holds: boolean, detail: string): Reading => ({ status: holds ? 'pass' : 'fail', detail });
const unmeasured = (detail: string): Reading => ({ status: 'unmeasured', detail });
