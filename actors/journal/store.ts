/** The end of a chain. An empty one has `seq` 0. */
export interface Head {
  seq: number;
  hash: string;
}

/** One link of a chain. `body` is the event as canonical JSON, and `seq` counts from 1. */
export interface StoredEntry extends Head {
  body: string;
}

/** What a list shows of a session. It is a cache of the machines' state, kept with each append. */
export interface SessionSummary {
  host: string;
  workspace: string;
  mode: string;
  state: string;
  refusals: number;
  unverified: boolean;
  parent?: string;
}

export interface SessionRecord extends SessionSummary {
  id: string;
  head: Head;
  updatedAt: number;
}

export interface StoredSnapshot {
  seq: number;
  /** The charts' version. */
  version: string;
  /** Binds the state to the entry at `seq`. */
  checksum: string;
  state: string;
}

/** Of the snapshots in each run of this many entries, a store keeps the latest, so that any position is quick to reach. */
export const SNAPSHOT_SPAN = 500;

/** Where journals are kept. It only ever adds entries. A method rejects when the store cannot be reached. */
export interface Store {
  /**
   * Adds entries and moves the session's head to the last of them, all or nothing. Gives false, and stores
   * nothing, when another writer has moved the head away from `after`.
   */
  append(record: SessionRecord, after: Head, entries: StoredEntry[]): Promise<boolean>;
  session(id: string): Promise<SessionRecord | undefined>;
  /** The sessions whose id starts with `prefix`, the most recently active first. */
  sessions(filter?: { prefix?: string; limit?: number }): Promise<SessionRecord[]>;
  /** Up to `limit` entries that follow position `after`, in order. */
  entries(id: string, after: number, limit: number): Promise<StoredEntry[]>;
  /** The latest snapshot of these charts at or before a position. */
  snapshot(id: string, version: string, upTo: number): Promise<StoredSnapshot | undefined>;
  saveSnapshot(id: string, snapshot: StoredSnapshot): Promise<void>;
  close(): Promise<void>;
}
