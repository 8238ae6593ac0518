import { existsSync, readdirSync } from 'node:fs';
import { entryAt } from '../capture/content.ts';
import { git, parseBatch } from '../git.ts';
import { REGENERATED } from '../ignored.ts';
import { objectId } from '../object-store.ts';
import { ancestors, childPath, decodePath, onDisk, pathBytes } from '../paths.ts';
import { type History, isOutside } from './history.ts';
import { Lineage, type Version, withSources } from './lineage.ts';

/** Of these absolute paths, those that hold only the agent's changes, on top of nothing or of a commit. */
export async function ownFiles(
  history: History,
  paths: string[],
  blobs?: Map<string, string>,
): Promise<Set<string>> {
  const lineage = new Lineage(await history.steps());
  const held = new Map(
    paths.map((path) => [path, versionsAt(history, lineage, history.pathOf(path), blobs?.get(path))]),
  );
  const current = [...held.values()].flatMap((each) => each ?? []);
  const versions = withSources(current);
  const inGit = await readRepositories(history, versions);
  const stored = await history.workspace.store.read(
    versions.flatMap(({ path, entry }) =>
      entry && entry.kind !== 'skipped' && inGit.get(path)?.head ? entry.id : [],
    ),
  );

  const expendable = new Set<Version>();
  for (const version of versions) {
    const isCommitted = sameText(inGit.get(version.path)?.head, stored.get(version.entry?.id ?? ''));
    if (isCommitted || version.sources?.every((source) => expendable.has(source))) expendable.add(version);
  }
  // What is staged may be the user's, though the file on disk is not.
  const isOwn = (version: Version) => {
    const { head, staged } = inGit.get(version.path) ?? {};
    if (!expendable.has(version)) return false;
    if (!staged?.length || head?.equals(staged)) return true;
    const crlf = Buffer.from(staged.toString('latin1').replaceAll('\n', '\r\n'), 'latin1');
    const ids = [staged, crlf].map((content) => objectId('blob', content));
    return withSources([version]).some((each) => expendable.has(each) && ids.includes(each.entry?.id ?? ''));
  };
  // Outside the workspace, a folder that holds nothing of the agent's is not its own for being empty.
  const isForeign = (path: string) => held.get(path)?.length === 0 && isOutside(history.pathOf(path));
  return new Set(paths.filter((path) => held.get(path)?.every(isOwn) && !isForeign(path)));
}

/** The versions of the file or in the folder at a path, or undefined as soon as one is unknown. */
function versionsAt(history: History, lineage: Lineage, path: string, blob?: string): Version[] | undefined {
  const entry = blob
    ? ({ kind: 'file', id: blob, permissions: 0o644 } as const)
    : entryAt(history.locate(path));
  if (entry?.kind !== 'folder') {
    const version = lineage.find(path, entry);
    return version && [version];
  }
  const versions: Version[] = [];
  for (const name of readdirSync(onDisk(history.locate(path)), 'buffer').map(decodePath)) {
    const inside = REGENERATED.has(name) ? [] : versionsAt(history, lineage, childPath(path, name));
    if (!inside) return undefined;
    for (const version of inside) versions.push(version);
  }
  return versions;
}

/** What HEAD and the index hold at each version's path, in the innermost repository around it. */
async function readRepositories(history: History, versions: Version[]) {
  const byRepository = new Map<string, string[]>();
  for (const path of new Set(versions.map((version) => version.path))) {
    if (path === '' || isOutside(path) || path.includes('\n')) continue;
    const repository =
      ancestors(path).findLast((folder) => existsSync(history.locate(`${folder}/.git`))) ?? '';
    const paths = byRepository.get(repository) ?? [];
    byRepository.set(repository, paths);
    paths.push(path);
  }
  const found = new Map<string, { head?: Buffer; staged?: Buffer }>();
  for (const [repository, paths] of byRepository) {
    const inner = paths.map((path) => path.slice(repository === '' ? 0 : repository.length + 1));
    const input = pathBytes(inner.map((path) => `HEAD:./${path}\n:./${path}\n`).join(''));
    // With no repository, nothing is committed or staged.
    const blobs = await git(history.locate(repository), ['cat-file', '--batch'], input).then(
      parseBatch,
      () => [],
    );
    for (const [index, path] of paths.entries())
      found.set(path, { head: blobs[2 * index], staged: blobs[2 * index + 1] });
  }
  return found;
}

function sameText(a?: Buffer, b?: Buffer): boolean {
  const text = (content: Buffer) => content.toString('latin1').replaceAll('\r\n', '\n');
  return a !== undefined && b !== undefined && (a.equals(b) || text(a) === text(b));
}
