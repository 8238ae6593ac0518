import * as z from 'zod/mini';
import {
  editPrompt,
  type PromptEditRequest,
  reviseSchema,
  rollbackSchema,
} from '../../../actors/session/prompts.ts';
import { describeEdit } from '../../../machines/workflow/wording.ts';
import { action } from '../endpoint.ts';
import type { Inspection } from '../inspection.ts';

/** A page may have been open for long, so it must say which revision it shows. */
const seen = { session: z.string(), workflowId: z.string(), expectedRevision: z.int() };

/** Gives a task's prompt a new text, and says what that voided. */
export const revisePrompt = action({ input: z.object({ ...reviseSchema.shape, ...seen }), run: edit });

/** Makes an earlier text of a task's prompt the effective one, and says what that voided. */
export const rollBackPrompt = action({ input: z.object({ ...rollbackSchema.shape, ...seen }), run: edit });

async function edit(
  { session, ...request }: PromptEditRequest & { session: string },
  inspection: Inspection,
): Promise<string> {
  return describeEdit(
    await inspection.withSession(session, (joined) => editPrompt(joined, request, inspection.via)),
  );
}
