const MB = 1024 * 1024;

/** What one capture takes on. `docs/checkpoints.md` lists the same figures. */
export const LIMITS = {
  /** Files and folders in a workspace. */
  entries: 150_000,
  /** Folders within folders. */
  depth: 200,
  /** Time to list the workspace. */
  scanMs: 10_000,
  /** The size of one file: the first of these that keeps the whole within `preferredBytes`, else the last. */
  fileBytes: [32 * MB, 4 * MB, MB],
  preferredBytes: 256 * MB,
  totalBytes: 1024 * MB,
  /** An ignored folder past either figure is skipped whole. */
  ignoredFolder: { entries: 500, bytes: 8 * MB },
  ignoredFileBytes: 4 * MB,
  /** The same for the `.git` of a nested repository. */
  nestedRepository: { entries: 5000, bytes: 64 * MB },
  /** How long a workspace that was past the limits is left alone. */
  retryMs: 15 * 60_000,
};

export type Limits = typeof LIMITS;

/** The workspace is past a limit, so trying again at once would only stall the agent again. */
export class TooLargeError extends Error {
  constructor(root: string, reason: string) {
    super(`${root} is too large for checkpoints: ${reason}. Start the agent in a project's own folder.`);
  }
}

/** The size above which files of these sizes are skipped. */
export function fileCeiling(root: string, sizes: number[], limits: Limits): number {
  const total = (ceiling: number) => sizes.reduce((sum, size) => (size > ceiling ? sum : sum + size), 0);
  const ceiling =
    limits.fileBytes.find((each) => total(each) <= limits.preferredBytes) ?? Math.min(...limits.fileBytes);
  if (total(ceiling) > limits.totalBytes) {
    throw new TooLargeError(root, `its files hold more than ${limits.totalBytes / MB} MB`);
  }
  return ceiling;
}
