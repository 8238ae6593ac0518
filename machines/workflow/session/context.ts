import type { Notice } from '../../concern.ts';
import type { SessionInfo } from '../../events.ts';
import type { Gate } from '../../gates/gate.ts';
import type { Limits } from '../context.ts';
import type { Workflow } from '../machine.ts';
import type { AuditRequest } from './events.ts';
import type { CheckRun } from './runs.ts';

export interface WorkflowsContext {
  limits: Limits;
  gates: Gate[];
  /** The last one to be changed comes last, and is the active one. */
  workflows: Workflow[];
  /** The workflows that have been worked on since a stop was last let through. Only they can object to one. */
  inPlay: string[];
  /** How often files have changed. */
  edits: number;
  /** The latest results of gates and commands, newest last. */
  runs: CheckRun[];
  /** The key of the agent's command that ran last, or `''` if it has none. Absent once Steersman has run its own. */
  lastCommand?: string;
  /** The gates that are to run. */
  due: string[];
  audits: AuditRequest[];
  /** How often effects have been asked for, which keeps their ids apart. */
  rounds: { gates: number; audits: number };
  notices: Notice[];
}

export function initialContext({ settings }: SessionInfo): WorkflowsContext {
  const { workspaceCapacity, maxPromptChars, l4MinimumModels, gateRegistry } = settings;
  return {
    limits: { workspaceCapacity, maxPromptChars, l4MinimumModels },
    gates: gateRegistry,
    workflows: [],
    inPlay: [],
    edits: 0,
    runs: [],
    due: [],
    audits: [],
    notices: [],
    rounds: { gates: 0, audits: 0 },
  };
}

/** The workflow with an id, or else the active one. */
export const findWorkflow = ({ workflows }: WorkflowsContext, id?: string) =>
  id === undefined ? workflows.at(-1) : workflows.find(({ context }) => context.id === id);

export const heldInPlay = ({ workflows, inPlay }: WorkflowsContext) =>
  workflows.filter(({ value, context }) => value !== 'pass' && inPlay.includes(context.id));

export const gateRequestId = ({ rounds }: WorkflowsContext, gateId: string) =>
  `evidence-${rounds.gates}-${gateId}`;
