import * as z from 'zod/mini';

export const DATABASE_URL_FORM = 'a URL of the form postgres://USER@HOST:5432/DATABASE';

export const isDatabaseUrl = (text: string) => /^\s*postgres(?:ql)?:\/\//i.test(text);

/** A connection string. The error for a bad one does not quote it. */
export const databaseUrlSchema = z.string().check(({ value, issues }) => {
  if (!isDatabaseUrl(value))
    issues.push({ code: 'custom', message: `expected ${DATABASE_URL_FORM}`, input: '[masked]' });
});

/** Settings as they may be journalled or shown. */
export function withoutDatabaseUrl<Given extends { databaseUrl?: string }>({
  databaseUrl: _,
  ...rest
}: Given) {
  return rest;
}
