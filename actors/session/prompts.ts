import * as z from 'zod/mini';
import { parseInput } from '../../machines/settings/parse.ts';
import { textSchema } from '../../machines/workflow/fields.ts';
import type { Workflow } from '../../machines/workflow/machine.ts';
import { cleanPrompt } from '../../machines/workflow/prompt-text.ts';
import type { Session } from './session.ts';
import { proposeChange } from './workflows.ts';

const common = {
  workflowId: z.optional(z.string()),
  taskId: z.string(),
  reason: textSchema,
  expectedRevision: z.optional(z.int()),
};

export const reviseSchema = z.object({ ...common, text: z.string() });
export const rollbackSchema = z.object({ ...common, rollbackTo: z.int() });

/** A new text for a task's prompt, or the number of the revision to go back to. By default in the active workflow. */
export type PromptEditRequest = z.input<typeof reviseSchema> | z.input<typeof rollbackSchema>;

/**
 * Journals a person's edit of a prompt, which `via` says how it came, and gives the workflow after it. A running
 * session sees it at its next event. It rejects, with the cause, when the edit is refused or cannot be stored.
 *
 * @example
 * await editPrompt(session, { taskId: 'build', text: 'Build for arm64 too.', reason: 'A new target.' }, 'my app');
 */
export async function editPrompt(
  session: Session,
  request: PromptEditRequest,
  via: string,
): Promise<Workflow> {
  const edit =
    'text' in request
      ? { ...parseInput(reviseSchema, request, 'prompt edit'), text: cleanPrompt(request.text) }
      : parseInput(rollbackSchema, request, 'prompt edit');
  await session.recorder.catchUp();
  const workflow = await proposeChange(session, edit.workflowId, () => ({
    ...edit,
    type: 'prompt.revised',
    actor: `human (${via})`,
  }));
  if (session.recorder.trouble) throw new Error(`The edit was not stored. ${session.recorder.trouble}`);
  return workflow;
}
