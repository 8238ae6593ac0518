import { restates, similarity } from '../falsification/similarity.ts';
import type { Model, WorkflowContext } from './context.ts';
import type { ModelReport } from './inputs.ts';
import { byId } from './lists.ts';

const SPARE_MODELS = 20;
/** Comparing words is slow, and a rewording shows in the first of them. */
const COMPARED_CHARS = 500;
const ALIKE = 0.5;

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

/** Marks each model that says what an earlier one does. */
export const compared = (models: Model[]): Model[] =>
  models.map((model, index) => ({
    ...model,
    restates: models.slice(0, index).find((earlier) => isRewording(model, earlier))?.id,
  }));

/** Rivals often predict in one sentence with one word changed, so like predictions count only with like names. */
function isRewording(first: Model, second: Model): boolean {
  const texts = (key: 'name' | 'prediction') =>
    [first[key].slice(0, COMPARED_CHARS), second[key].slice(0, COMPARED_CHARS)] as const;
  const names = texts('name');
  const predictions = texts('prediction');
  if (restates(...predictions)) return similarity(...predictions) === 1 || similarity(...names) >= ALIKE;
  return restates(...names) && similarity(...predictions) >= ALIKE;
}

/** A rejected model has competed, so it counts. A reworded one has not. */
export const distinctModels = ({ models }: WorkflowContext) => models.filter((model) => !model.restates);

export const modelsCompete = (workflow: WorkflowContext) =>
  distinctModels(workflow).length >= workflow.limits.l4MinimumModels &&
  workflow.models.some(({ status }) => status === 'active');
