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

const findTool = ({ info }: Session, name: string) =>
  tools.find((tool) => toolName(tool, info.settings) === name);

export const isOwnTool = (session: Session, name: string) => findTool(session, name) !== undefined;

/** Runs a tool. Malformed arguments give an error and change nothing. */
export async function callTool(
  session: Session,
  name: string,
  args: unknown,
  signal?: AbortSignal,
): Promise<ToolAnswer> {
  const tool = findTool(session, name);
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
