import { restates } from '../falsification/similarity.ts';
import type { Model, WorkflowContext } from './context.ts';
import type { ModelReport } from './inputs.ts';
import { byId } from './lists.ts';

const SPARE_MODELS = 20;
/** Comparing words is slow, and a rewording shows in the first of them. */
const COMPARED_CHARS = 500;

export function refuseModel(
  { level, models, limits }: WorkflowContext,
  { id }: ModelReport,
): string | undefined {
  if (level !== 'L4')
    return `Competing models exist at L4 only, and this workflow is ${level}. Raise its level with cybersyn_task_update.`;
  const most = limits.l4MinimumModels + SPARE_MODELS;
  return models.length < most || byId(models, id)
    ? undefined
    : `A workflow holds at most ${most} models. Remove one.`;
}

/** Marks each model that no observation could tell from an earlier one, since it predicts the same. */
export function compared(models: Model[]): Model[] {
  const prediction = (model: Model) => model.prediction.slice(0, COMPARED_CHARS);
  return models.map((model, index) => ({
    ...model,
    restates: models.slice(0, index).find((earlier) => restates(prediction(model), prediction(earlier)))?.id,
  }));
}

/** A rejected model has competed, so it counts. A reworded one has not. */
export const distinctModels = ({ models }: WorkflowContext) => models.filter((model) => !model.restates);

export const modelsCompete = (workflow: WorkflowContext) =>
  distinctModels(workflow).length >= workflow.limits.l4MinimumModels &&
  workflow.models.some(({ status }) => status === 'active');
