import type { Change } from '../../machines/workflow/events.ts';
import type { Workflow } from '../../machines/workflow/machine.ts';
import { workflows } from '../../machines/workflow/session/concern.ts';
import { findWorkflow } from '../../machines/workflow/session/context.ts';
import { noSuchWorkflow, type Proposal, refuseProposal } from '../../machines/workflow/session/refusals.ts';
import { Refusal } from '../tools/tool.ts';
import type { Session } from './session.ts';

/** The workflow with an id, or else the active one. It throws a {@link Refusal} when there is none. */
export function workflowOf({ supervisor }: Pick<Session, 'supervisor'>, id?: string): Workflow {
  const { context } = supervisor.view(workflows);
  const workflow = findWorkflow(context, id);
  if (!workflow) throw new Refusal(noSuchWorkflow(context, id));
  return workflow;
}

/** Journals a change to a workflow and gives the result, or throws a {@link Refusal} and journals nothing. */
export function proposeChange(
  session: Session,
  workflowId: string | undefined,
  change: () => Change,
): Promise<Workflow> {
  return session.transact((record) => {
    const { id } = workflowOf(session, workflowId).context;
    record(admitted(session, { ...change(), workflowId: id }));
    return workflowOf(session, id);
  });
}

/** The event, if the machines would take it as the journal will hold it, with its secrets masked. */
export function admitted(session: Session, event: Proposal): Proposal {
  const cause = refuseProposal(session.view(workflows).context, session.recorder.masker.mask(event));
  if (cause) throw new Refusal(cause);
  return event;
}
