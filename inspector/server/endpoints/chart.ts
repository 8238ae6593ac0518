import * as z from 'zod/mini';
import { layOut } from '../../chart/layout.ts';
import { query } from '../endpoint.ts';

/** The drawing of a machine that a frame has named. */
export const chart = query({
  input: z.object({ key: z.string() }),
  async run({ key }, { catalogue }) {
    const graph = catalogue.graphs.get(key);
    if (!graph) throw new Error('This chart is no longer known to the server. Reload the page.');
    return layOut(graph);
  },
  exported: async (_, { catalogue }) => [...catalogue.graphs.keys()].map((key) => ({ key })),
});
