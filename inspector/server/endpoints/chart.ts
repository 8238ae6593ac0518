import * as z from 'zod/mini';
import type { Drawing } from '../../chart/drawing.ts';
import { layOut } from '../../chart/layout.ts';
import { query } from '../endpoint.ts';

const drawings = new Map<string, Promise<Drawing>>();

/** The drawing of a machine that a frame has named. */
export const chart = query({
  input: z.object({ key: z.string() }),
  async run({ key }, { catalogue }) {
    const graph = catalogue.graphs.get(key);
    if (!graph) throw new Error('This chart is no longer known to the server. Reload the page.');
    const drawing = drawings.get(key) ?? layOut(graph);
    drawings.set(key, drawing);
    return drawing;
  },
  exported: async (_, { catalogue }) => [...catalogue.graphs.keys()].map((key) => ({ key })),
});
