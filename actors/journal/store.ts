/** The end of a chain. An empty one has `seq` 0. */
export interface Head {
  seq: number;
  hash: string;
}

/** One link of a chain. `body` is the event as canonical JSON, and `seq` counts from 1. */
export interface StoredEntry extends Head {
  body: string;
  /** Names the transaction that this entry ends, so that its writer can tell that it arrived. No part of the chain. */
  receipt?: string;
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
  /** What insights count. It is kept apart: an append without one leaves it alone, and only `tallies` gives it back. */
  tally?: object;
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

export interface SessionTally {
  id: string;
  workspace: string;
  tally: unknown;
}

/** What is left of a session that a person has removed. */
export interface Removal {
  id: string;
  head: Head;
  removedAt: number;
  /** The account and the machine, as `name@machine`. */
  by: string;
}

/** A chain whose id starts so is a project's proposals. It is no session, and holds no session's events. */
export const LEDGER_PREFIX = 'proposals:';

/** Of the snapshots in each run of this many entries, a store keeps the latest, so that any position is quick to reach. */
export const SNAPSHOT_SPAN = 500;

/** Where journals are kept. No method changes an entry. A method rejects when the store cannot be reached. */
export interface Store {
  /** Whether it is on a server, so that even reading it may fail. */
  readonly isRemote: boolean;
  /** The file on this machine in which events wait while the store fails. */
  readonly outboxFile: string;
  /**
   * Adds entries and moves the session's head to the last of them, all or nothing. Gives false, and stores
   * nothing, when another writer has moved the head away from `after`. An append that is made again gives true
   * again, and stores nothing.
   */
  append(record: SessionRecord, after: Head, entries: StoredEntry[]): Promise<boolean>;
  session(id: string): Promise<SessionRecord | undefined>;
  /** The sessions whose id starts with `prefix`, the most recently active first. Ledgers need their own prefix. */
  sessions(filter?: { prefix?: string; limit?: number }): Promise<SessionRecord[]>;
  /** Up to `limit` entries that follow position `after`, in order, without their receipts. */
  entries(id: string, after: number, limit: number): Promise<StoredEntry[]>;
  /** The receipts of the entries that follow position `after`. */
  receipts(id: string, after: number): Promise<string[]>;
  /** The tallies of all sessions, or of one workspace's, the most recently active first. */
  tallies(filter?: { workspace?: string; limit?: number }): Promise<SessionTally[]>;
  /** The latest snapshot of these charts at or before a position. */
  snapshot(id: string, version: string, upTo: number): Promise<StoredSnapshot | undefined>;
  saveSnapshot(id: string, snapshot: StoredSnapshot): Promise<void>;
  /** Puts the record in place of a whole session. Gives false, and does nothing, when its head has moved. */
  remove(removal: Removal): Promise<boolean>;
  /** The records of removed sessions, the latest first. */
  removals(): Promise<Removal[]>;
  /** The text without what gives access to this store. */
  conceal(text: string): string;
  close(): Promise<void>;
}
