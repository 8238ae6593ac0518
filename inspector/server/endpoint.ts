import type * as z from 'zod/mini';
import type { Inspection } from './inspection.ts';

/** Something that the page can ask of the server. Its answer is plain JSON, and what it throws is shown to the person. */
export interface Endpoint<Schema extends z.ZodMiniObject = z.ZodMiniObject, Answer = unknown> {
  /** An action changes something: it needs the token, and an exported page has none. */
  kind: 'query' | 'action';
  input: Schema;
  run(input: z.output<Schema>, inspection: Inspection): Promise<Answer>;
  /**
   * The inputs whose answers go into a session's exported page. By default that is `{session}` for a query that
   * takes a `session` and needs nothing else, and none for any other.
   */
  exported?(session: string, inspection: Inspection): Promise<z.input<Schema>[]>;
}

/**
 * Defines an endpoint that only reads.
 *
 * @example
 * export const refusals = query({
 *   input: z.object({ session: z.string() }),
 *   run: async ({ session }, inspection) => (await inspection.record(session)).refusals,
 * });
 */
export function query<Schema extends z.ZodMiniObject, Answer>(
  definition: Omit<Endpoint<Schema, Answer>, 'kind'>,
): Endpoint<Schema, Answer> & { kind: 'query' } {
  return { ...definition, kind: 'query' };
}

/** Defines an endpoint that changes something for a person. */
export function action<Schema extends z.ZodMiniObject, Answer>(
  definition: Pick<Endpoint<Schema, Answer>, 'input' | 'run'>,
): Endpoint<Schema, Answer> & { kind: 'action' } {
  return { ...definition, kind: 'action' };
}
