import { stringify } from 'safe-stable-stringify';
import type { SessionRecord } from '../actors/journal/store.ts';

/** What an exported page holds in place of a server: each query's answer or error, as gzipped JSON in base64. */
export interface Archive {
  record: SessionRecord;
  answers: Record<string, string>;
}

export const answerKey = (name: string, input: unknown) => `${name} ${stringify(input)}`;
