import type * as z from 'zod/mini';
import type { Settings } from '../../machines/settings/settings.ts';
import type { Session } from '../session/session.ts';

/** A tool for the model, defined once for every host. */
export interface Tool<Parameters extends z.ZodMiniType = z.ZodMiniType> {
  name: string | ((settings: Settings) => string);
  description: string;
  parameters: Parameters;
  /** Whether the model could use it yet. A host shows it from then on, and never hides it again. */
  isUsable?(session: Session): boolean;
  /** Gives the answer, or throws a {@link Refusal}. */
  run(args: z.output<Parameters>, session: Session, signal?: AbortSignal): Promise<string>;
}

/** A step that is not legal now. Its message names the one that is. */
export class Refusal extends Error {}

export const defineTool = <Parameters extends z.ZodMiniType>(tool: Tool<Parameters>): Tool => tool;
