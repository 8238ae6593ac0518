import * as z from 'zod/mini';
import type { WorkflowContext } from '../../../machines/workflow/context.ts';
import { workflows } from '../../../machines/workflow/session/concern.ts';
import { standing } from '../../../machines/workflow/wording.ts';
import type { Session } from '../../session/session.ts';
import { workflowOf } from '../../session/workflows.ts';
import { observeFiles } from '../../workspace/observe.ts';

/** The arguments by which a call names its workflow, and the revision that it has seen. */
export const target = { workflowId: z.optional(z.string()), expectedRevision: z.optional(z.int()) };

/** Makes a tool usable from when a workflow fits. */
export const whenAWorkflow =
  (fits: (workflow: WorkflowContext) => boolean = () => true) =>
  ({ supervisor }: Session) =>
    supervisor.find(workflows)?.context.workflows.some(({ context }) => fits(context)) ?? false;

/** What happened, then PASS or HOLD and the next step. PASS is never said without a fresh look at the files. */
export async function answer(
  session: Session,
  workflowId: string,
  ...news: (string | false | undefined)[]
): Promise<string> {
  if (workflowOf(session, workflowId).value === 'pass') await observeEvidence(session, workflowId);
  return [...news, standing(workflowOf(session, workflowId))].filter(Boolean).join('\n');
}

/** Ages a workflow's observed evidence if files have changed unseen, as they do when a person edits them. */
export async function observeEvidence(session: Session, workflowId: string): Promise<void> {
  if (Object.keys(workflowOf(session, workflowId).context.checks).length > 0)
    await observeFiles(session, 'agent');
}
