import * as z from 'zod/mini';

const MAX_TEXT_CHARS = 8000;
const MAX_LIST_ITEMS = 200;

export const idSchema = z
  .string()
  .check(
    z.trim(),
    z.regex(
      /^[A-Za-z0-9][\w.-]{0,63}$/,
      'expected 1 to 64 letters, digits, ".", "_" or "-", beginning with a letter or digit',
    ),
  );

/** Text that may be blank. */
export const remarkSchema = z.string().check(z.trim(), z.maxLength(MAX_TEXT_CHARS));

export const textSchema = remarkSchema.check(z.minLength(1, 'expected text that is not blank'));

/** A list that may be left out. */
export const listOf = <Item extends z.ZodMiniType>(item: Item, limit = MAX_LIST_ITEMS) =>
  z.optional(z.array(item).check(z.maxLength(limit)));

export const SEVERITIES = ['low', 'medium', 'high', 'critical'] as const;
export const severitySchema = z.enum(SEVERITIES);
export type Severity = z.output<typeof severitySchema>;

/** From medium up, a deviation blocks and a finding becomes one. */
export const isSerious = ({ severity }: { severity: Severity }) => severity !== 'low';

export const labelSchema = z.enum(['A', 'B', 'C', 'D']);
/** What went wrong: A execution, B measurement, C environment, D interaction. */
export type Label = z.output<typeof labelSchema>;
