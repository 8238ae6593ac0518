/**
 * Keeps the head and the tail of a text within `limit` characters, and says how much lay between.
 * `omitted` counts characters that the caller has already taken out of the middle.
 */
export function clip(text: string, limit: number, omitted = 0): string {
  if (text.length <= limit) return text;
  const kept = Math.max(limit - gap(text.length + omitted).length, 0);
  const head = Math.ceil(kept / 2);
  return `${text.slice(0, head)}${gap(text.length + omitted - kept)}${text.slice(text.length - (kept - head))}`;
}

const gap = (count: number) => `\n[… ${count} characters cut …]\n`;

/** The start of a text, on one line. */
export function excerpt(text: string, limit = 120): string {
  const line = text
    .slice(0, limit * 4)
    .replace(/\s+/g, ' ')
    .trim();
  return line.length > limit ? `${line.slice(0, limit - 1)}…` : line;
}
