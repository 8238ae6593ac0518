import { readFileSync, statSync } from 'node:fs';
import ignore, { type Ignore } from 'ignore';
import { ancestors, onDisk } from './paths.ts';

/** Folders that a tool fills and can fill again. They are never captured. */
export const REGENERATED = new Set([
  'node_modules',
  '__pycache__',
  '.venv',
  '.tox',
  '.nox',
  '.pytest_cache',
  '.mypy_cache',
  '.ruff_cache',
  '.hypothesis',
  '.gradle',
  '.next',
  '.nuxt',
  '.svelte-kit',
  '.turbo',
  '.parcel-cache',
  '.pnpm-store',
  '.nyc_output',
]);

const BUILD_FOLDER = /(?:^|\/)(?:dist|build|out|target|coverage|htmlcov|\.cache|[^/]+\.egg-info)\//;
const BUILD_FILE = /(?:\.(?:pyc|o|class|tsbuildinfo|log)|(?:^|\/)\.(?:coverage|eslintcache|DS_Store))$/;
const SOURCE_FOLDER = /(?:^|\/)(?:src|lib)\//;

/** Whether a path is named like build output. `src/build/` is not: that is code about building. */
export function looksBuilt(path: string): boolean {
  const folder = BUILD_FOLDER.exec(path);
  return BUILD_FILE.test(path) || (folder !== null && !SOURCE_FOLDER.test(path.slice(0, folder.index + 1)));
}

/** The `.gitignore` files of a workspace, each read when first needed. It needs no repository. */
export class IgnoreRules {
  readonly #root: string;
  readonly #byFolder = new Map<string, Ignore>();

  constructor(root: string) {
    this.#root = root;
  }

  /** Whether git would ignore this root-relative path. A folder's path ends in a slash. */
  ignores(path: string): boolean {
    const folders = ['', ...ancestors(path).map((folder) => `${folder}/`)].filter((each) => each !== path);
    for (const folder of folders.reverse()) {
      const { ignored, unignored } = this.#rulesOf(folder).test(path.slice(folder.length));
      if (ignored || unignored) return ignored;
    }
    return false;
  }

  #rulesOf(folder: string): Ignore {
    let rules = this.#byFolder.get(folder);
    if (!rules) {
      rules = ignore({ ignorecase: false, allowRelativePaths: true })
        .add(readRules(`${this.#root}/${folder}.git/info/exclude`))
        .add(readRules(`${this.#root}/${folder}.gitignore`));
      this.#byFolder.set(folder, rules);
    }
    return rules;
  }
}

function readRules(path: string): string {
  try {
    // Reading a named pipe would never return.
    return statSync(onDisk(path)).isFile() ? readFileSync(onDisk(path), 'utf8') : '';
  } catch {
    return '';
  }
}
