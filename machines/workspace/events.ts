/** The files differ from when they were last seen. */
export interface FilesChanged {
  type: 'files.changed';
  /** Root-relative, and empty when the workspace cannot be read and anything may have changed. */
  paths: string[];
  /** `check` marks what a gate's run left behind, which is no edit. */
  by: 'agent' | 'user' | 'check' | 'experiment' | 'rollback';
  tree?: string;
}

/** What a checkpoint came before: the first change, a claim, a call that discards work, or a rollback. */
export type CheckpointReason = 'start' | 'claim' | 'discard' | 'rollback';

export interface CheckpointTaken {
  type: 'checkpoint.taken';
  id: string;
  tree: string;
  reason: CheckpointReason;
  label: string;
}

/** A path that a rollback leaves as it is, and why. */
export interface Kept {
  path: string;
  reason: string;
}

export interface FilesRolledBack {
  type: 'files.rolledBack';
  /** Who asked. A void experiment is rolled back unasked. */
  by: 'agent' | 'human' | 'experiment';
  /** The first of the `count` paths that were written. */
  paths: string[];
  count: number;
  kept: Kept[];
}

export type WorkspaceEvent =
  | FilesChanged
  | CheckpointTaken
  | FilesRolledBack
  | { type: 'files.captured'; tree: string }
  | { type: 'files.unreadable'; reason: string };
