export interface Step {
  tool: string;
  args: unknown;
  output: string;
  exitCode: number | null;
  isError: boolean;
}

/** Gives the step at which a rule first flags a run, or -1. */
export type Rule = (steps: Step[]) => number;

const calls = (steps: Step[]) => steps.map(({ tool, args }) => JSON.stringify([tool, args]));
const pairs = (steps: Step[]) => steps.map(({ tool, args, output }) => JSON.stringify([tool, args, output]));

/** Whether the items up to `end` close `times` passes through a cycle of `length`. */
function cycles(items: unknown[], end: number, length: number, times: number): boolean {
  const start = end + 1 - length * times;
  return start >= 0 && items.slice(start + length, end + 1).every((item, at) => item === items[start + at]);
}

const firstCycle = (items: unknown[], shapes: [length: number, times: number][]) =>
  items.findIndex((_, end) => shapes.some(([length, times]) => cycles(items, end, length, times)));

export const GEMINI_CLI = 'Gemini CLI';

/** The loop rules of other tools, written anew from their descriptions. Gemini CLI's model judge is left out. */
export const PEER_RULES: Record<string, Rule> = {
  [GEMINI_CLI]: (steps) =>
    firstCycle(
      calls(steps),
      [1, 2, 3, 4, 5].map((length) => [length, 5]),
    ),
  "dsh's reminder, Cline": (steps) => firstCycle(calls(steps), [[1, 3]]),
  OpenHands: (steps) =>
    firstCycle(pairs(steps), [
      [1, 4],
      [2, 3],
    ]),
  'dsh-cybernetics'(steps) {
    const failed = steps.map(({ isError, exitCode }) => isError || Boolean(exitCode));
    return failed.findIndex((isFailure, end) => isFailure && cycles(failed, end, 1, 3));
  },
};
