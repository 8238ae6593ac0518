import type { Kept } from '../../../machines/workspace/events.ts';
import { SKIP_REASONS } from '../capture/entry-name.ts';
import { byPath, type Change, nestedGitFolder } from '../changes.ts';
import { ancestors, isWithin } from '../paths.ts';

/** What a rollback will do. In a change, `before` is what is on disk and `after` what it will put there. */
export interface Plan {
  changes: Change[];
  kept: Kept[];
}

/** Narrows a plan to the given paths and to what can be undone again. No paths mean all. */
export function narrow({ changes, kept }: Plan, paths: string[] = []): Plan {
  const isWanted = (path: string) => paths.length === 0 || paths.some((wanted) => isWithin(path, wanted));
  const left = new Map<string, string | undefined>();
  const changed = new Map(changes.map((change) => [change.path, change]));

  for (const { path, before, after } of changes) {
    const gitFolder = nestedGitFolder(path);
    const skipped = [after, before].find((entry) => entry?.kind === 'skipped');
    if (skipped) {
      const isWorthSaying = after !== undefined || skipped.reason !== 'generated';
      left.set(
        gitFolder ?? path,
        isWorthSaying ? `not in the checkpoint: ${SKIP_REASONS[skipped.reason]}` : undefined,
      );
    } else if (gitFolder && !left.has(gitFolder)) {
      // A nested repository comes back or goes whole. One that is there keeps its index, HEAD and refs.
      const whole = changed.get(gitFolder);
      if (!whole || (whole.before && whole.after)) left.set(gitFolder, undefined);
    }
  }

  const isLeft = (path: string) => left.size > 0 && [...ancestors(path), path].some((each) => left.has(each));
  const wanted = changes.filter(({ path }) => isWanted(path) && !isLeft(path));
  const needed = new Set(wanted.flatMap(({ path, after }) => (after ? ancestors(path) : [])));
  const parents = changes.filter(
    ({ path, before, after }) => needed.has(path) && !isWanted(path) && !before && after?.kind === 'folder',
  );
  const reasons = [...left].flatMap(([path, reason]) => (reason ? [{ path, reason }] : []));
  return {
    changes: [...parents, ...wanted].sort(byPath),
    kept: [...kept, ...reasons]
      .filter(({ path }) => isWanted(path) || paths.some((each) => isWithin(each, path)))
      .sort(byPath),
  };
}
