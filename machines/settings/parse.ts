import type * as z from 'zod/mini';
import english from 'zod/v4/locales/en.js';
import { excerpt } from '../text/clip.ts';
import { maskSecrets } from '../text/secrets.ts';

/** One thing wrong with a value: where it is, and what was expected and came. */
export interface Problem {
  path: PropertyKey[];
  message: string;
}

/** Input that its schema refuses. The message has one line for each problem. */
export class InvalidInput extends Error {
  readonly problems: Problem[];

  constructor(what: string, problems: Problem[]) {
    const lines = problems.map(({ path, message }) => `- ${path.join('.') || what}: ${message}`);
    super(`Invalid ${what}:\n${lines.join('\n')}`);
    this.problems = problems;
  }
}

/** Parses outside input, or throws {@link InvalidInput}. `what` names it in the message. */
export function parseInput<Schema extends z.ZodMiniType>(
  schema: Schema,
  input: unknown,
  what: string,
): z.output<Schema> {
  const parsed = schema.safeParse(input, { error: english().localeError, reportInput: true });
  if (parsed.success) return parsed.data;
  throw new InvalidInput(what, parsed.error.issues.flatMap(toProblems));
}

function toProblems(issue: z.core.$ZodIssue): Problem[] {
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map((key) => ({ path: [...issue.path, key], message: 'unknown key' }));
  }
  const expected = issue.message.replace(/^(Invalid \w+|Too \w+): /, '').replace(/, received .*/, '');
  const came = issue.input === undefined ? 'nothing' : excerpt(maskSecrets(JSON.stringify(issue.input)), 60);
  return [{ path: issue.path, message: `${expected}, but got ${came}` }];
}
