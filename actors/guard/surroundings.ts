import { homedir, tmpdir } from 'node:os';
import { isInside } from '../../machines/shell/run/paths.ts';
import { realAnchor } from './disk/entries.ts';
import { repositoryRoot } from './disk/repository.ts';

/** Where a call is made, and on whose behalf. */
export interface Scene {
  workspace: string;
  stateDir: string;
  env?: NodeJS.ProcessEnv;
  /** Of these files, those that hold only the agent's own changes. With no session, none does. */
  ownWork?(paths: string[]): Promise<Set<string>>;
  /** Whether each of these blobs was once a file that held only the agent's own changes. */
  ownBlobs?(blobs: { path: string; id: string }[]): Promise<boolean>;
  /** When the session made its first change, in milliseconds since 1970. */
  beganAt?(): number | undefined;
}

/** `temp` may go, `project` is judged file by file, and `outside` is precious. */
export type Zone = 'project' | 'temp' | 'outside';

const SYSTEM_TEMP = [
  '/tmp',
  '/var/tmp',
  '/dev/shm',
  '/private/tmp',
  '/private/var/tmp',
  '/private/var/folders',
];

/** The folders that decide how much a path matters, with their links resolved. */
export class Surroundings {
  readonly scene: Scene;
  readonly env: NodeJS.ProcessEnv;
  readonly home: string;
  /** The workspace, or the repository around it. */
  readonly project: string;
  readonly #temps: string[];

  constructor(scene: Scene) {
    this.scene = scene;
    this.env = scene.env ?? process.env;
    this.home = realAnchor(this.env.HOME || homedir());
    const workspace = realAnchor(scene.workspace);
    const repository = repositoryRoot(workspace);
    this.project = repository && !isInside(this.home, repository) ? repository : workspace;
    this.#temps = [...SYSTEM_TEMP, realAnchor(this.env.TMPDIR || tmpdir())];
  }

  /** The innermost of the folders decides, so a workspace or a home inside the temp folder is still precious. */
  zoneOf(path: string): Zone {
    const depth = (folder: string) => (isInside(path, folder) ? folder.length : -1);
    const temp = Math.max(...this.#temps.map(depth));
    const [project, home] = [depth(this.project), depth(this.home)];
    if (project >= 0 && project >= temp && project >= home) return 'project';
    return temp > home && this.preciousWithin(path).length === 0 ? 'temp' : 'outside';
  }

  isTempRoot(path: string): boolean {
    return this.#temps.includes(path);
  }

  /** The project and the home folder, where they lie below a path. */
  preciousWithin(path: string): string[] {
    return [this.project, this.home].filter((folder) => isInside(folder, path));
  }

  /** A path as the user would name it. */
  display(path: string): string {
    if (path !== this.project && isInside(path, this.project))
      return path.slice(this.project.length).replace(/^\//, '');
    return path;
  }
}
