// Installs what a script needs on a fresh clone: `node test/bootstrap.js [PART…]`. It may use only Node itself.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';

// npm hands its own flags down to scripts, as in `npm install -g` and `npm pack --dry-run`.
const NPM_CI = 'npm ci --include=dev --no-audit --no-fund --global=false --dry-run=false';

const PARTS = {
  // With its scripts, npm would run `prepare`, and so this file again.
  packages: ['.', 'package-lock.json', `${NPM_CI} --ignore-scripts`],
  // npm hangs on the harness, so it has a folder and a package manager of its own. It brings its own Node.
  harness: [
    'test/harness/pinned',
    'pnpm-lock.yaml',
    'npx -y pnpm@10.34.11 install --frozen-lockfile --reporter=silent',
  ],
  hosts: ['test/hosts/pinned', 'package-lock.json', `${NPM_CI} --ignore-scripts`],
  peers: ['test/bench/peers', 'package-lock.json', NPM_CI],
};

// For `npm install -g GIT_URL`, npm links its temporary clone, deletes it, and reports success.
const { _PACOTE_NO_PREPARE_: fromGit, npm_config_global, npm_config_install_links } = process.env;
if (fromGit && npm_config_global === 'true' && npm_config_install_links !== 'true') {
  console.error(
    'npm cannot build a global install from git. Run `npm pack GIT_URL`, and install that tarball.',
  );
  process.exit(1);
}

const parts = process.argv.slice(2);
// `prepare` names no part. It also follows a package manager's own install, which must be left as it is.
if (parts.length === 0 && !existsSync(new URL('../node_modules/rolldown', import.meta.url)))
  parts.push('packages');
for (const part of parts) install(part, ...PARTS[part]);

/** Runs `command` in a folder, unless its lock file is the one that was last installed there. */
function install(part, path, lockFile, command) {
  const folder = new URL(`../${path}/`, import.meta.url);
  const lock = readFileSync(new URL(lockFile, folder), 'utf8');
  const stamp = new URL('node_modules/.installed-lock', folder);
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === lock) return;
  console.error(`Installing the ${part}…`);
  if (spawnSync(command, { cwd: folder, shell: true, stdio: ['ignore', 2, 2] }).status !== 0) {
    console.error(`Could not install the ${part}: "${command}" failed in ${path}.`);
    process.exit(1);
  }
  writeFileSync(stamp, lock);
}
