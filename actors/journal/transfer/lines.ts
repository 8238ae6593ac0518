import * as z from 'zod/mini';

export const FORMAT = 'steersman-journal';
export const FORMAT_VERSION = 1;

const hash = z.string().check(z.regex(/^[0-9a-f]{64}$/));
const position = z.int().check(z.gte(1));

/** The line that opens a chain. Its head shows whether the lines that follow are all there. */
export const headerSchema = z.object({
  format: z.literal(FORMAT),
  version: z.literal(FORMAT_VERSION),
  id: z.string().check(z.regex(/^[^\0]{1,1000}$/)),
  head: z.object({ seq: position, hash }),
  updatedAt: z.number(),
  /** Only a ledger has one. A session's is worked out from its events. */
  summary: z.optional(
    z.looseObject({
      host: z.string(),
      workspace: z.string(),
      mode: z.string(),
      state: z.string(),
      refusals: z.number(),
      unverified: z.boolean(),
    }),
  ),
});
export type Header = z.output<typeof headerSchema>;

export const entrySchema = z.object({ seq: position, hash, event: z.looseObject({}) });

/** What replay needs of every event, and of the first. */
export const eventSchema = z.object({ type: z.string(), at: z.number().check(z.gte(0), z.lte(8.64e15)) });
export const firstEventSchema = z.object({
  type: z.literal('session.started'),
  session: z.object({ host: z.string(), workspace: z.string(), settings: z.object({ mode: z.string() }) }),
});
