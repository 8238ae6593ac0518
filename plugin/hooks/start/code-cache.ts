import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';

/** A cache is saved again for each new sort of work, up to this many. */
const MAX_SORTS = 60;
const KEEP_OTHERS_MS = 24 * 60 * 60 * 1000;

/**
 * Loads a CommonJS bundle with the bytecode that earlier runs left in `folder`. V8 compiles a function when it is
 * first called, so `keep` is called after the work, with a name for its sort. Node's own compile cache needs Node 22.
 */
export function loadCached<Exports>(file: string, folder: string, require: (id: string) => unknown) {
  // V8 checks only a source's length, so the name must tell one build from the next.
  const { size, ctimeMs } = statSync(file);
  const cache = join(folder, `${process.version}-${process.arch}-${size}-${Math.trunc(ctimeMs)}`);
  const { sorts, cachedData } = readCache(cache);
  const script = new Script(`(function(exports,require){${readFileSync(file, 'utf8')}\n})`, {
    filename: file,
    cachedData,
  });
  const exports = {} as Exports;
  script.runInThisContext()(exports, require);
  const known = script.cachedDataRejected ? [] : sorts;
  return {
    exports,
    keep(sort: string) {
      if (!known.includes(sort) && known.length < MAX_SORTS) saveCache(cache, [...known, sort], script);
    },
  };
}

/** The file is a line of JSON with the bytecode's length and the sorts of work that it covers, then the bytecode. */
function readCache(cache: string): { sorts: string[]; cachedData?: Buffer } {
  try {
    const bytes = readFileSync(cache);
    const start = bytes.indexOf(10) + 1;
    const [length, ...sorts] = JSON.parse(bytes.toString('utf8', 0, start));
    return length === bytes.length - start ? { sorts, cachedData: bytes.subarray(start) } : { sorts: [] };
  } catch {
    return { sorts: [] };
  }
}

function saveCache(cache: string, sorts: string[], script: Script): void {
  const folder = dirname(cache);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const other of readdirSync(folder).map((name) => join(folder, name)))
      if (Date.now() - statSync(other).mtimeMs > KEEP_OTHERS_MS) rmSync(other);
    const bytecode = script.createCachedData();
    const draft = `${cache}.${process.pid}`;
    const head = Buffer.from(`${JSON.stringify([bytecode.length, ...sorts])}\n`);
    writeFileSync(draft, Buffer.concat([head, bytecode]), { mode: 0o600, flush: true });
    renameSync(draft, cache);
  } catch {
    // Without a cache the hook is only slower.
  }
}
