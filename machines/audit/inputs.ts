import * as z from 'zod/mini';
import {
  idSchema,
  labelSchema,
  listOf,
  remarkSchema,
  severitySchema,
  textSchema,
} from '../workflow/fields.ts';

const ratio = z.number().check(z.gte(0), z.lte(1));
const budget = z.int().check(z.positive());
const amount = z.int().check(z.gte(0));

const roleSchema = z.enum(['goal-spec', 'measurement', 'integration-regression', 'environment']);
const modeSchema = z.enum(['harness-workflow', 'harness-subagent', 'host-serial-fallback']);

const thresholdsSchema = z.object({
  minimumCompletionRatio: z._default(ratio, 1),
  maximumFailureRatio: z._default(ratio, 0.5),
  maximumQualityDrop: z._default(ratio, 0.05),
  maximumTotalTokens: z.optional(budget),
  maximumDurationMs: z.optional(budget),
  baselineQualityScore: z.optional(ratio),
});

export const auditPlanSchema = z.object({
  pipelineId: z.optional(idSchema),
  taskId: z.string(),
  trigger: z.optional(remarkSchema),
  riskSignals: listOf(labelSchema),
  goalConflict: z.optional(z.boolean()),
  requestedRoles: listOf(roleSchema),
  executionMode: z.optional(modeSchema),
  contextIndependent: z.optional(z.boolean()),
  requiredForGate: z.optional(z.boolean()),
  qualityRegressionRequired: z.optional(z.boolean()),
  acceptance: listOf(remarkSchema),
  artifactRefs: listOf(remarkSchema),
  evidenceRefs: listOf(remarkSchema),
  maxFindings: z._default(z.int().check(z.gte(1), z.lte(20)), 10),
  thresholds: z.prefault(thresholdsSchema, {}),
  supersedes: z.optional(z.string()),
});

export const findingSchema = z.object({
  id: idSchema,
  severity: severitySchema,
  summary: textSchema,
  evidenceRef: textSchema,
  recommendation: textSchema,
});

export const runReportSchema = z.object({
  status: z.enum(['dispatched', 'running', 'completed', 'failed', 'cancelled']),
  harnessRunId: z.optional(remarkSchema),
  findings: listOf(findingSchema),
  totalTokens: z.optional(amount),
  durationMs: z.optional(amount),
  qualityScore: z.optional(ratio),
  contextIndependent: z.optional(z.boolean()),
  error: z.optional(remarkSchema),
  detail: z.optional(remarkSchema),
});

export type Role = z.output<typeof roleSchema>;
export type ExecutionMode = z.output<typeof modeSchema>;
export type Thresholds = z.output<typeof thresholdsSchema>;
export type AuditPlan = z.output<typeof auditPlanSchema>;
export type Finding = z.output<typeof findingSchema>;
/** One step of an auditor's run. `observed` marks what Steersman took from the host, and is never the model's. */
export type RunReport = z.output<typeof runReportSchema> & { observed?: boolean };
