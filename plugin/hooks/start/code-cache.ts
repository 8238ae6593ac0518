import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';

/** A cache is saved after each sort of work twice, since a first time takes other paths, and this often in all. */
const MAX_SAVES = 200;
const KEEP_OTHERS_MS = 24 * 60 * 60 * 1000;

/**
 * A `require` for the CommonJS files in `folder`, which runs them from the bytecode that earlier processes left in
 * `cacheFolder`. Node's own compile cache needs Node 22.
 */
export function cachingLoader(folder: string, cacheFolder: string, outer: (id: string) => unknown) {
  const loaded = new Map<string, { exports: object; cache: string; sorts: string[]; script: Script }>();

  function require(id: string): unknown {
    if (!id.startsWith('./')) return outer(id);
    const known = loaded.get(id);
    if (known) return known.exports;
    const filename = `${folder}/${id}`;
    // V8 checks only a source's length, so the name must tell one build from the next.
    const { size, ctimeMs } = statSync(filename);
    const cache = `${cacheFolder}/${id}-${process.version}-${process.arch}-${size}-${Math.trunc(ctimeMs)}`;
    const { sorts, cachedData } = readCache(cache);
    const script = new Script(`(function(exports,require){${readFileSync(filename, 'latin1')}\n})`, {
      filename,
      cachedData,
    });
    const exports = {};
    loaded.set(id, { exports, cache, sorts: script.cachedDataRejected ? [] : sorts, script });
    script.runInThisContext()(exports, require);
    return exports;
  }

  /** V8 compiles a function when it is first called, so this comes after the work, with a name for its sort. */
  function keep(sort: string): void {
    for (const { cache, sorts, script } of loaded.values())
      if (sorts.filter((seen) => seen === sort).length < 2 && sorts.length < MAX_SAVES)
        saveCache(cache, [...sorts, sort], script);
  }

  return { require, keep };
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
