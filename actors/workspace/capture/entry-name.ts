/**
 * A git tree knows only two file modes, and may not hold a `.git`. What it cannot say goes into the
 * entry's name: `.env%m600`, `private%m700`, `video.mp4%large`, `%2egit`. Other names are stored as they are.
 */

/** Why a path's content is not in a capture. */
export const SKIP_REASONS = {
  large: 'too large',
  ignored: 'a large ignored folder',
  generated: 'installed or generated',
  unreadable: 'not readable',
} as const;

export type SkipReason = keyof typeof SKIP_REASONS;

/** Encodes a name with its note: permissions that git's mode does not imply, or a reason for skipping. */
export function encodeEntryName(name: string, note?: number | SkipReason): string {
  const escaped = name.replaceAll('%', '%25').replace(/^\.(?=git$)/i, '%2e');
  if (note === undefined) return escaped;
  return `${escaped}%${typeof note === 'number' ? `m${note.toString(8)}` : note}`;
}

/** The reverse of {@link encodeEntryName}. */
export function decodeEntryName(encoded: string): {
  name: string;
  permissions?: number;
  skipped?: SkipReason;
} {
  if (!encoded.includes('%')) return { name: encoded };
  const [, escaped = '', note] = /^(.*?)(?:%([a-z][a-z0-7]*))?$/s.exec(encoded) ?? [];
  const name = escaped.replace(/^%2e/, '.').replaceAll('%25', '%');
  if (note === undefined) return { name };
  if (note in SKIP_REASONS) return { name, skipped: note as SkipReason };
  return { name, permissions: Number.parseInt(note.slice(1), 8) };
}
