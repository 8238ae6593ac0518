import type { ExecutionMode, Role, Thresholds } from './inputs.ts';
import type { Run } from './run.ts';

/** What the auditors of a pipeline are told. It has no place for a diagnosis, a fix or an expected answer. */
export interface Brief {
  objective: string;
  constraints: string[];
  taskId: string;
  taskTitle: string;
  prompt: string;
  promptRevision: number;
  acceptance: string[];
  artifactRefs: string[];
  evidenceRefs: string[];
  maxFindings: number;
}

export interface PipelineInput {
  id: string;
  roles: Role[];
  brief: Brief;
  thresholds: Thresholds;
  trigger?: string;
  /** What the planner declared of an executor other than Steersman. */
  executionMode?: ExecutionMode;
  contextIndependent?: boolean;
  requiredForGate?: boolean;
  qualityRegressionRequired?: boolean;
}

export interface Packet {
  id: string;
  role: Role;
  run: Run;
}

export interface PipelineContext extends Omit<PipelineInput, 'roles'> {
  packets: Packet[];
  /** The prompt of the audited task, or of one that it depends on, has changed since. */
  stale: boolean;
  supersededBy?: string;
}

/** How the auditors ran: as Steersman's subagents, or as declared. It is unknown until either is. */
export function executionModeOf(pipeline: PipelineContext): ExecutionMode | undefined {
  const reports = pipeline.packets.flatMap(({ run }) => run.context.report ?? []);
  if (reports.length === 0) return pipeline.executionMode;
  if (reports.every(({ observed }) => observed)) return 'harness-subagent';
  const independent = pipeline.packets.every((packet) => independenceOf(pipeline, packet) !== false);
  return pipeline.executionMode ?? (independent ? 'harness-subagent' : 'host-serial-fallback');
}

/** Whether a packet's auditor had a context of its own. A reported run had none, unless that was declared. */
export function independenceOf(pipeline: PipelineContext, { run }: Packet): boolean | undefined {
  const { report } = run.context;
  if (report?.observed) return true;
  const byMode = pipeline.executionMode && pipeline.executionMode !== 'host-serial-fallback';
  const declared = report?.contextIndependent ?? pipeline.contextIndependent ?? byMode;
  return report ? (declared ?? false) : declared;
}
