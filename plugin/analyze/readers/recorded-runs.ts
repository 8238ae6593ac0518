import * as z from 'zod/mini';
import { parseInput } from '../../../machines/settings/parse.ts';
import type { Happening, Reader } from '../run.ts';

const stepSchema = z.object({
  tool: z.string(),
  args: z.optional(z.unknown()),
  output: z.nullish(z.string()),
  exitCode: z.nullish(z.int()),
  isError: z.nullish(z.boolean()),
});

const runSchema = z.object({ id: z.union([z.string(), z.number()]), steps: z.array(stepSchema) });

/** One run a line: `{ id, steps: [{ tool, args, output, exitCode, isError }] }`. */
export const recordedRunsReader: Reader = {
  name: 'recorded runs',
  recognises: (line) => typeof line === 'object' && line !== null && 'steps' in line,
  open: () => readRun,
};

function* readRun(line: unknown): Iterable<Happening> {
  const { id, steps } = parseInput(runSchema, line, 'run');
  yield { type: 'run', id: String(id), host: 'recording' };
  for (const [index, { tool, args, output, exitCode, isError }] of steps.entries()) {
    yield { type: 'request' };
    yield {
      type: 'call',
      request: { id: String(index), tool, args },
      result: { output: output ?? '', exitCode, isError: isError ?? false },
    };
  }
}
