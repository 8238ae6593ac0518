import envPaths from 'env-paths';
import { isInside } from '../../machines/shell/run/paths.ts';
import { entryOf, realAnchor } from './disk/entries.ts';
import type { Surroundings } from './surroundings.ts';

/** Steersman's settings in a project, and the files in which a host is told to call it. */
const SETTINGS = [
  '.steersman.yaml',
  '.steersman.yml',
  '.steersman.json',
  '.claude/settings.json',
  '.claude/settings.local.json',
  '.codex/hooks.json',
  '.codex/config.toml',
  '.gemini/settings.json',
];

let latest: { key: string; paths: ProtectedPaths } | undefined;

/** The protected paths of a place. They are worked out again only when the place is another. */
export function protectedPathsOf(surroundings: Surroundings): ProtectedPaths {
  const key = [surroundings.scene.stateDir, surroundings.home, surroundings.project].join('\n');
  if (latest?.key !== key) latest = { key, paths: new ProtectedPaths(surroundings) };
  return latest.paths;
}

/** The files and folders through which an agent could change how it is supervised. */
export class ProtectedPaths {
  readonly #roots: string[];
  readonly #project: string;

  constructor({ scene, env, home, project }: Surroundings) {
    const dsh = env.DSH_HOME || `${home}/.dsh`;
    this.#project = project;
    this.#roots = [
      scene.stateDir,
      envPaths('steersman', { suffix: '' }).config,
      `${env.XDG_CONFIG_HOME || `${home}/.config`}/steersman`,
      ...['profiles', '.agent-presets', 'cordis.patch.yml', 'settings.yaml'].map((name) => `${dsh}/${name}`),
      ...(env.CODEX_HOME ? [`${env.CODEX_HOME}/hooks.json`, `${env.CODEX_HOME}/config.toml`] : []),
      ...(env.CLAUDE_CONFIG_DIR ? [`${env.CLAUDE_CONFIG_DIR}/settings.json`] : []),
    ].map(realAnchor);
  }

  /** Whether a path is protected. Letter case is ignored in the names of settings, as some disks ignore it. */
  includes(path: string): boolean {
    const lower = path.toLowerCase();
    if (SETTINGS.some((name) => lower.endsWith(name) && lower.at(-name.length - 1) === '/')) return true;
    // A project that was put inside the state folder is still the agent's to work in.
    return this.#roots.some(
      (root) => isInside(path, root) && !(isInside(this.#project, root) && isInside(path, this.#project)),
    );
  }

  /** A protected path that exists in a folder, and would go with it. */
  within(folder: string): string | undefined {
    const settings = SETTINGS.flatMap((name) => {
      const [parent, file] = name.split('/');
      return file && folder.endsWith(`/${parent}`) ? `${folder}/${file}` : [];
    });
    return [...this.#roots, ...settings].find((path) => isInside(path, folder) && entryOf(path));
  }
}
