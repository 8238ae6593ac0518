/** The files differ from when they were last seen. */
export interface FilesChanged {
  type: 'files.changed';
  /** Root-relative, and empty when the workspace cannot be read and anything may have changed. */
  paths: string[];
  /** `check` marks what a gate's run left behind, which is no edit. */
  by: 'agent' | 'user' | 'check' | 'experiment';
  tree?: string;
}

export type WorkspaceEvent =
  FilesChanged | { type: 'files.captured'; tree: string } | { type: 'files.unreadable'; reason: string };
