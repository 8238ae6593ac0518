import { toJSONSchema } from 'zod/mini';
import type { Settings } from '../../machines/settings/settings.ts';
import type { Session } from '../session/session.ts';
import type { Tool } from './tool.ts';
import { isUsable, toolName, tools } from './tools.ts';

/** A tool as a model is shown it. */
export interface ToolDescription {
  name: string;
  description: string;
  /** JSON Schema. */
  parameters: Record<string, unknown>;
}

/** Bounds are checked when a tool runs. In its schema they would only cost tokens on every request. */
const LEFT_OUT = new Set([
  '$schema',
  'additionalProperties',
  'pattern',
  'minLength',
  'maxLength',
  'minItems',
  'maxItems',
  'minimum',
  'maximum',
  'exclusiveMinimum',
]);

export function describeTool(tool: Tool, settings: Settings): ToolDescription {
  const schema = JSON.stringify(toJSONSchema(tool.parameters, { io: 'input' }));
  const parameters = JSON.parse(schema, (key, value) =>
    LEFT_OUT.has(key) && typeof value !== 'object' ? undefined : value,
  );
  return { name: toolName(tool, settings), description: tool.description, parameters };
}

/** The tools that the model of this session could use now. */
export const usableTools = (session: Session): Tool[] => tools.filter((tool) => isUsable(tool, session));
