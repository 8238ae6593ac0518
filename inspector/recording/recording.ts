import type { SessionRecord } from '../../actors/journal/store.ts';
import type { Frame, Span } from './frame.ts';

/** An event as JSON, at its position. */
export interface RecordedEntry {
  seq: number;
  body: string;
}

/** What the timeline and the charts are read from: stored journals, or actors under observation. */
export interface Recordings {
  /** The most recently active first. */
  list(limit: number): Promise<SessionRecord[]>;
  find(id: string): Promise<SessionRecord | undefined>;
  entries(id: string, span: Span): Promise<RecordedEntry[]>;
  /** The frames from position `after` to `to`, both included. Damage cuts them short, or moves `first` back to before it. */
  reel(id: string, span: Span): Promise<{ first: number; frames: Frame[] }>;
}

/** The host of a recording that is no journal, and so has only a timeline and charts. */
export const OBSERVED_HOST = 'xstate';
