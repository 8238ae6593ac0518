import type { Entry } from '../changes.ts';
import type { Step } from './steps.ts';

/** One content of one path, and where it came from. */
export interface Version {
  path: string;
  /** Absent for a deletion. */
  entry?: Entry;
  /** What the agent made it from. Undefined when somebody else made it. */
  sources?: Version[];
}

const MAX_COPIES = 10;

/** Traces each file that the agent has touched back to the contents that it did not write. */
export class Lineage {
  readonly #versions = new Map<string, Version>();
  readonly #latest = new Map<string, Version>();
  /** By content: files that the agent deleted, which a later call may put back under another name. */
  readonly #removed = new Map<string, Version>();
  /** By content: files that the agent created, which may be copies. */
  readonly #made = new Map<string, Version[]>();

  constructor(steps: Step[]) {
    for (const step of steps) this.#add(step);
  }

  /** The version that a path holds, if the agent's calls have met it. */
  find(path: string, entry?: Entry): Version | undefined {
    if (entry) return this.#versions.get(`${entry.id} ${path}`);
    const latest = this.#latest.get(path);
    return latest?.entry ? undefined : latest;
  }

  #add({ changes, doubtful, unstashed, moved }: Step): void {
    const files = changes.map(({ path, before, after }) => ({
      path,
      before: asFile(before),
      after: asFile(after),
    }));
    const arrived = new Set(files.map(({ after }) => after?.id));
    const vanished: Version[] = [];
    for (const { path, before, after } of [...files, ...doubtful]) {
      if (!before || before.kind === 'folder' || after) continue;
      const version = this.#met(path, before);
      this.#removed.set(before.id, version);
      if (!arrived.has(before.id)) vanished.push(version);
      // A copy that the agent made may now be the only one.
      for (const copy of this.#made.get(before.id) ?? []) {
        if (copy.path !== path) this.#remember({ ...copy, sources: [copy, version] });
      }
      this.#made.delete(before.id);
    }
    // A file that was moved and edited in one call cannot be recognised, so any written file may hold it.
    const mayHoldVanished: Version[] = vanished.length > 0 ? [{ path: '', sources: vanished }] : [];
    const replaced = new Map(
      files.flatMap(({ path, before }) => (before ? [[before.id, this.#met(path, before)] as const] : [])),
    );

    for (const { path, before, after } of files) {
      if (!before && !after) continue;
      const original = after && (replaced.get(after.id) ?? this.#removed.get(after.id));
      const own = before ? [this.#met(path, before)] : [];
      const sources = original ? [original] : [...own, ...mayHoldVanished];
      const isBroughtIn = unstashed || (moved && sources.length === 0);
      const made = { path, entry: after, sources: after ? (isBroughtIn ? undefined : sources) : [] };
      this.#remember((after && this.find(path, after)) ?? made);
      if (after && !before)
        this.#made.set(after.id, [...(this.#made.get(after.id) ?? []).slice(-MAX_COPIES), made]);
    }
  }

  #met(path: string, entry: Entry): Version {
    return this.find(path, entry) ?? this.#remember({ path, entry });
  }

  #remember(version: Version): Version {
    if (version.entry) this.#versions.set(`${version.entry.id} ${version.path}`, version);
    this.#latest.set(version.path, version);
    return version;
  }
}

const asFile = (entry?: Entry) => (entry?.kind === 'folder' ? undefined : entry);

/** The given versions and all that they were made from, sources first. */
export function withSources(versions: Version[]): Version[] {
  const ordered = new Set<Version>();
  const pending = [...versions];
  for (let version = pending.at(-1); version; version = pending.at(-1)) {
    const missing = version.sources?.filter((source) => !ordered.has(source)) ?? [];
    if (missing.length === 0) ordered.add(pending.pop() ?? version);
    else for (const source of missing) pending.push(source);
  }
  return [...ordered];
}
