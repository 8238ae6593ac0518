import { stringify } from 'flatted';
import * as z from 'zod/mini';
import { ENTRIES_PER_PAGE, REEL_LENGTH, spansUpTo } from '../../recording/frame.ts';
import { query } from '../endpoint.ts';
import type { Inspection } from '../inspection.ts';

const position = z.int().check(z.gte(0));

const spanOf = (length: number) => ({
  input: z
    .object({ session: z.string(), after: position, to: position })
    .check(
      z.refine(({ after, to }) => to > after && to - after <= length, `expected 1 to ${length} positions`),
    ),
  async exported(session: string, inspection: Inspection) {
    const { head } = await inspection.record(session);
    return spansUpTo(head.seq, length).map((span) => ({ session, ...span }));
  },
});

/** Events as they are stored, also those beyond any damage. */
export const entries = query({
  ...spanOf(ENTRIES_PER_PAGE),
  run: ({ session, ...span }, { recordings }) => recordings.entries(session, span),
});

/** The actors at each position of a span. Frames share most of their parts, which flatted writes only once. */
export const reel = query({
  ...spanOf(REEL_LENGTH),
  async run({ session, ...span }, { recordings }) {
    const { first, frames } = await recordings.reel(session, span);
    return { first, frames: stringify(frames) };
  },
});
