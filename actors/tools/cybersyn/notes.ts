import * as z from 'zod/mini';
import { parseInput } from '../../../machines/settings/parse.ts';
import { itemSchema, modelSchema } from '../../../machines/workflow/inputs.ts';
import { byId } from '../../../machines/workflow/lists.ts';
import { proposeChange } from '../../session/workflows.ts';
import { defineTool } from '../tool.ts';
import { answer, target, whenAWorkflow } from './answer.ts';

const action = z._default(z.enum(['upsert', 'remove']), 'upsert');
const text = z.optional(z.string());

// To remove something takes only its id, so the other fields are checked once the action is known.
const { kind, priority } = itemSchema.shape;
const item = z.object({
  id: z.string(),
  kind: z.optional(kind),
  content: text,
  sourceTaskId: text,
  scope: text,
  priority,
  removalCondition: text,
});
const model = z.object({ ...modelSchema.shape, name: text, prediction: text, falsifier: text });

export const workspaceTool = defineTool({
  name: 'cybersyn_workspace_update',
  description:
    'Put an item on the small shared board, or remove one by id. Keep only what every task must know. ' +
    'An item needs kind, content and sourceTaskId; priority is 1 to 5.',
  parameters: z.object({ ...target, action, item }),
  isUsable: whenAWorkflow(),
  async run({ workflowId, expectedRevision, action, item }, session) {
    const { context } = await proposeChange(session, workflowId, () =>
      action === 'remove'
        ? { type: 'item.removed', expectedRevision, id: item.id }
        : { type: 'item.posted', expectedRevision, item: parseInput(itemSchema, item, 'item') },
    );
    const held = `The board holds ${context.board.length} of ${context.limits.workspaceCapacity} items.`;
    return answer(session, context.id, `${action === 'remove' ? 'Removed' : 'Posted'} ${item.id}. ${held}`);
  },
});

export const modelTool = defineTool({
  name: 'cybersyn_model_update',
  description:
    'At L4, put up a competing explanation with name, prediction and falsifier, or remove one by id. ' +
    'Models count when their predictions differ; a rejected one still counts.',
  parameters: z.object({ ...target, action, model }),
  isUsable: whenAWorkflow(({ level }) => level === 'L4'),
  async run({ workflowId, expectedRevision, action, model }, session) {
    const { context } = await proposeChange(session, workflowId, () =>
      action === 'remove'
        ? { type: 'model.removed', expectedRevision, id: model.id }
        : { type: 'model.proposed', expectedRevision, model: parseInput(modelSchema, model, 'model') },
    );
    const { status = 'removed', restates } = byId(context.models, model.id) ?? {};
    const caveat = restates ? ` It predicts the same as ${restates}, so the two count once.` : '';
    return answer(session, context.id, `Model ${model.id} is ${status}.${caveat}`);
  },
});
