import { AsyncLocalStorage } from 'node:async_hooks';
import type { SubagentRequest, SubagentRun } from '../../actors/session/subagent.ts';
import type { Agent, Context, TextBlock } from './contract.ts';
import { notice } from './turns.ts';

/** The host's service that starts subagents. */
export interface Subagents {
  start(
    provider: 'spawn',
    request: {
      parent: Agent;
      signal: AbortSignal;
      prompt: TextBlock[];
      label: string;
      toolFilter: { allow: string[] };
      outputSchema: object;
    },
  ): Promise<{
    id: string;
    result: Promise<{ stopReason: string; structured?: unknown }>;
    dispose(): Promise<void>;
  }>;
}

const READING_TOOLS = ['read', 'grep', 'glob'];
const ANSWER_TOOL = 'structured_output';

/** Tells which of several subagents that start at once the host has just created. */
const starting = new AsyncLocalStorage<SubagentRequest>();

/** Runs one fresh subagent that can only read. As it changes nothing, the stop gate never holds it. */
export async function runSubagent(
  ctx: Context,
  parent: Agent,
  request: SubagentRequest,
): Promise<SubagentRun> {
  const subagents = ctx.get('subagents');
  if (!subagents) throw new Error('This profile has no subagents.');
  const { prompt, label, outputSchema, signal, onStart } = request;
  const startedAt = performance.now();
  let childId: string | undefined;
  let tokens: SubagentRun['tokens'];

  const listeners = [
    ctx.on('agent/created', ({ agent }) => {
      if (starting.getStore() !== request || childId !== undefined) return;
      childId = agent.id;
      confine(agent);
      remindToAnswer(agent);
    }),
    ctx.on('session/event', ({ id }, { type, data }) => {
      if (id !== childId || type !== 'assistant/message' || !data.usage) return;
      const { input = 0, output = 0 } = tokens ?? {};
      tokens = { input: input + data.usage.inputTokens, output: output + data.usage.outputTokens };
    }),
  ];
  try {
    const run = await starting.run(request, () =>
      subagents.start('spawn', {
        parent,
        signal,
        label,
        prompt: [{ type: 'text', text: prompt }],
        toolFilter: { allow: READING_TOOLS.filter((name) => ctx.tools.get(name, parent)) },
        outputSchema: withinHostSubset(outputSchema),
      }),
    );
    try {
      if (run.id !== childId) throw new Error('The subagent could not be confined to reading.');
      onStart?.(run.id);
      const { stopReason, structured } = await run.result;
      const durationMs = Math.round(performance.now() - startedAt);
      return { runId: run.id, stopReason, answer: structured, tokens, durationMs };
    } finally {
      await run.dispose();
    }
  } finally {
    for (const dispose of listeners) dispose();
  }
}

/** The host's filter leaves a child `run_code`, and any tool that a plugin registers on the child itself. */
function confine(child: Agent): void {
  const { tools } = child.ctx;
  if (tools.get('run_code', child)) tools.presentAs('native');
  tools.guard(({ name }) =>
    name === ANSWER_TOOL || READING_TOOLS.includes(name)
      ? undefined
      : `This subagent can only read. Give your answer with ${ANSWER_TOOL}.`,
  );
}

/** To the host, an answer in prose is an error, with no second try. */
function remindToAnswer(child: Agent): void {
  let isDue = true;
  child.ctx.on('tools/result', ({ name }, { isError }) => {
    if (name === ANSWER_TOOL && !isError) isDue = false;
  });
  child.ctx.on('agent/turn-stopping', async () => {
    if (isDue) child.steer(notice(`[Steersman] Only a call of ${ANSWER_TOOL} counts as your answer.`));
    isDue = false;
  });
}

interface Schema {
  type?: unknown;
  description?: unknown;
  enum?: unknown;
  const?: unknown;
  required?: unknown;
  items?: Schema;
  properties?: Record<string, Schema>;
}

/** The host refuses a schema with a keyword that it does not know, such as `minLength`. */
function withinHostSubset(schema: Schema): object {
  const { type, description, required, items, properties } = schema;
  const kept = {
    type,
    description,
    required,
    enum: schema.enum,
    const: schema.const,
    items: items && withinHostSubset(items),
    properties:
      properties &&
      Object.fromEntries(Object.entries(properties).map(([name, field]) => [name, withinHostSubset(field)])),
  };
  return Object.fromEntries(Object.entries(kept).filter(([, value]) => value !== undefined));
}
