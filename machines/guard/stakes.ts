/** How a file differs from what git holds. */
export type Change = 'modified' | 'staged' | 'untracked' | 'ignored';

/** Some files of the repository that holds `cwd`. No pathspec means all of them. */
export interface Selection {
  cwd: string;
  pathspecs: string[];
  changes: Change[];
}

/** What a command puts at risk, as a question for the disk. Paths are absolute, and may hold globs and listings. */
export type Stake =
  | {
      kind: 'removal';
      paths: string[];
      recursive: boolean;
      /** The command has another purpose, so a path that is absent is no concern. */
      ifPresent?: boolean;
    }
  | {
      kind: 'overwrite';
      path: string;
      /** The command has no purpose but to destroy what is there. */
      wipes?: boolean;
    }
  | {
      kind: 'copy';
      sources: string[];
      destination: string;
      moves: boolean;
      clobbers: boolean;
      /** The destination is the copy itself, even if it is a folder. */
      exact: boolean;
    }
  | {
      kind: 'changes';
      selection: Selection;
      /** What `git clean` leaves alone. */
      spares?: { patterns: string[]; folders: boolean; repositories: boolean };
    }
  | { kind: 'stashes'; cwd: string; entry: number | 'all' }
  | { kind: 'commits'; cwd: string; ref: string }
  | { kind: 'push'; cwd: string; remote?: string; branch: string; manner: 'force' | 'lease' | 'delete' }
  | { kind: 'tampering'; path: string }
  | { kind: 'steersman'; script: string };

/** What a command does that makes a later part of it harmless. */
export type Safekeeping =
  | { kind: 'added' | 'stashed' | 'committed'; selection: Selection }
  | { kind: 'unstashed'; cwd: string; dropped: boolean }
  | { kind: 'archived'; sources: string[]; archive: string }
  | { kind: 'created'; path: string }
  | { kind: 'derived'; path: string; from: string[] };
