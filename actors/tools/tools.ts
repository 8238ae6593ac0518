import { InvalidInput, parseInput } from '../../machines/settings/parse.ts';
import type { Settings } from '../../machines/settings/settings.ts';
import type { Session } from '../session/session.ts';
import { checkTool, snapTool, statusTool } from './cybernetics.ts';
import { cybersynTools } from './cybersyn/tools.ts';
import { falsificationTool } from './falsification.ts';
import { Refusal, type Tool } from './tool.ts';

export const tools: Tool[] = [falsificationTool, snapTool, statusTool, checkTool, ...cybersynTools];

export interface ToolAnswer {
  text: string;
  isError: boolean;
}

export const toolName = ({ name }: Tool, settings: Settings) =>
  typeof name === 'string' ? name : name(settings);

const findTool = (settings: Settings, name: string) =>
  tools.find((tool) => toolName(tool, settings) === name);

export const isOwnTool = (settings: Settings, name: string) => findTool(settings, name) !== undefined;

export const isUsable = (tool: Tool, session: Session) => tool.isUsable?.(session) ?? true;

/** Runs a tool. Malformed arguments give an error and change nothing. */
export async function callTool(
  session: Session,
  name: string,
  args: unknown,
  signal?: AbortSignal,
): Promise<ToolAnswer> {
  const tool = findTool(session.info.settings, name);
  if (!tool) return { text: `Steersman has no tool "${name}".`, isError: true };
  try {
    const parsed = parseInput(tool.parameters, args ?? {}, 'arguments');
    await session.recorder.catchUp();
    return { text: await tool.run(parsed, session, signal), isError: false };
  } catch (error) {
    if (error instanceof Refusal || error instanceof InvalidInput)
      return { text: error.message, isError: true };
    throw error;
  }
}
