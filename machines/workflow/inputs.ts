import * as z from 'zod/mini';
import { idSchema, labelSchema, listOf, remarkSchema, severitySchema, textSchema } from './fields.ts';

export const MAX_TASKS = 5000;

const levelSchema = z.enum(['L1', 'L2', 'L3', 'L4']);

const taskSchema = z.strictObject({
  id: idSchema,
  title: textSchema,
  depth: z.optional(z.int().check(z.gte(1), z.lte(4))),
  dependsOn: listOf(z.string(), MAX_TASKS),
  generatedPrompt: z.string(),
  claims: z.array(textSchema).check(z.minLength(1), z.maxLength(200)),
});

export const planSchema = z.strictObject({
  workflowId: idSchema,
  title: textSchema,
  domain: z.optional(remarkSchema),
  level: levelSchema,
  objective: textSchema,
  constraints: listOf(remarkSchema),
  tasks: z.array(taskSchema).check(z.minLength(1), z.maxLength(MAX_TASKS)),
  requireObserved: z.optional(z.boolean()),
});

const evidenceSchema = z.strictObject({
  id: z.optional(idSchema),
  claim: z.optional(textSchema),
  gateId: z.optional(remarkSchema),
  command: z.optional(remarkSchema),
  artifact: z.optional(remarkSchema),
  method: z.optional(remarkSchema),
  status: z.optional(z.enum(['passed', 'failed', 'unverified', 'blocked'])),
});

const deviationSchema = z.strictObject({
  // One that came from a finding has the ids of its packet and of the finding in its own.
  id: z.string().check(z.trim(), z.regex(/^[A-Za-z0-9][\w.-]{0,199}$/)),
  labels: z.optional(z.array(labelSchema).check(z.minLength(1), z.maxLength(8))),
  severity: z.optional(severitySchema),
  description: z.optional(textSchema),
  resolved: z.optional(z.boolean()),
  resolution: z.optional(remarkSchema),
});

export const taskUpdateSchema = z.object({
  taskId: z.optional(z.string()),
  status: z.optional(z.enum(['proposed', 'ready', 'running', 'blocked', 'verified', 'stale'])),
  evidence: listOf(evidenceSchema),
  deviations: listOf(deviationSchema),
  addClaims: listOf(textSchema),
  addTasks: listOf(taskSchema, MAX_TASKS),
  level: z.optional(levelSchema),
});

export const itemSchema = z.object({
  id: idSchema,
  kind: z.enum(['goal', 'constraint', 'evidence', 'deviation', 'decision', 'handoff']),
  content: textSchema,
  sourceTaskId: z.string(),
  scope: z._default(textSchema, 'workflow'),
  priority: z._default(z.int().check(z.gte(1), z.lte(5)), 3),
  removalCondition: z._default(textSchema, 'on delivery'),
});

export const modelSchema = z.object({
  id: idSchema,
  name: textSchema,
  assumptions: listOf(remarkSchema),
  prediction: textSchema,
  falsifier: textSchema,
  status: z._default(z.enum(['active', 'rejected']), 'active'),
});

export type Level = z.output<typeof levelSchema>;
export type TaskPlan = z.output<typeof taskSchema>;
export type WorkflowPlan = z.output<typeof planSchema>;
export type EvidenceReport = z.output<typeof evidenceSchema>;
export type DeviationReport = z.output<typeof deviationSchema>;
export type TaskUpdate = z.output<typeof taskUpdateSchema>;
export type ItemReport = z.output<typeof itemSchema>;
export type ModelReport = z.output<typeof modelSchema>;
