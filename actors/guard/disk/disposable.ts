import { looksBuilt, REGENERATED } from '../../workspace/ignored.ts';

/** Folders that tools fill, beyond those that checkpoints leave out. */
const TOOL_FOLDER =
  /^(venv|\.eggs|bower_components|_build|_site|cmake-build-\w+|CMakeFiles|DerivedData|Pods|storybook-static|playwright-report|test-results|\.(output|vite|angular|docusaurus|expo|dart_tool|terraform|serverless|ipynb_checkpoints|sass-cache|astro|nx|build|vitest|jest-cache)|\.?te?mp)$/;
/** These are output only where the repository says so, by ignoring them. */
const OUTPUT_IF_IGNORED =
  /^(bin|obj|lib|vendor|deps|gen|generated|logs?|cache|dist|build|out|target|coverage)$/;
const TOOL_FILE =
  /(\.(py[cod]|swp|swo|tmp|temp|pid|orig|rej|prof|cpuprofile|gcda|gcno|whl|js\.map)|~|(^|\/)(a\.out|nohup\.out|core|Thumbs\.db|CMakeCache\.txt|coverage\.xml|junit\.xml|\.coverage\.[^/]+|package-lock\.json|pnpm-lock\.yaml|(yarn|poetry|uv|bun|Cargo|Gemfile|composer|Pipfile)\.lock))$/;
const HOME_CACHE =
  /^\/(\.cache|\.npm|\.pnpm-store|\.node-gyp|\.ccache|\.yarn\/(berry\/)?cache|\.bun\/install\/cache|\.cargo\/(registry|git)|\.gradle\/(caches|daemon)|\.m2\/repository|\.ivy2\/cache|\.nuget\/packages|\.(composer|conda)\/(cache|pkgs)|go\/pkg\/mod|\.local\/share\/pnpm\/store|Library\/(Caches|Developer\/Xcode\/DerivedData))(\/|$)/;
const SYSTEM_CACHE =
  /^\/var\/(cache\/.|lib\/apt\/lists(\/|$)|lib\/(dpkg|apt)\/lock)|^\/(var\/)?run\/.*\.(pid|lock|sock)$/;

/** Whether a folder of this name can always be filled again. */
export function isRegenerated(name: string): boolean {
  return REGENERATED.has(name);
}

/** The folder on a project-relative path that is named like a tool's output, if any. A folder's path ends in a slash. */
export function outputFolder(path: string, ignores: (folder: string) => boolean): string | undefined {
  let folder = '';
  for (const name of path.split('/').slice(0, -1)) {
    folder += `${name}/`;
    if (REGENERATED.has(name) || TOOL_FOLDER.test(name) || looksBuilt(folder)) return folder;
    if (OUTPUT_IF_IGNORED.test(name) && ignores(folder)) return folder;
  }
  return undefined;
}

/** Whether a file of this name is a by-product, or is written again by a tool. */
export function isByProduct(name: string): boolean {
  return TOOL_FILE.test(name) || looksBuilt(name);
}

/** Whether a path outside any project is a cache, going by its name. */
export function isCache(path: string, home: string): boolean {
  const inHome = path.startsWith(home) ? path.slice(home.length) : path.replace(/^\/(root|home\/[^/]+)/, '');
  if ((inHome !== path && HOME_CACHE.test(inHome)) || SYSTEM_CACHE.test(path)) return true;
  return (
    path.split('/').some((name) => name !== '.gradle' && REGENERATED.has(name)) ||
    /\.(pyc|DS_Store)$/.test(path)
  );
}
