// Installs what `npm start`, `npm test` and `npm pack` need on a fresh clone. It may use only Node itself.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';

const root = new URL('../', import.meta.url);

install(
  'the packages',
  root,
  'package-lock.json',
  'npm ci --include=dev --no-audit --no-fund --dry-run=false',
);
if (process.argv.includes('--hosts')) {
  install(
    'the pinned Codex and Gemini CLI',
    new URL('test/hosts/pinned/', root),
    'package-lock.json',
    'npm ci --ignore-scripts --no-audit --no-fund',
  );
} else if (!process.argv.includes('--packages-only')) {
  // npm hangs on the harness, so it has a folder and a package manager of its own. It brings its own Node.
  install(
    'the pinned DeepSeek Harness',
    new URL('test/harness/pinned/', root),
    'pnpm-lock.yaml',
    'npx -y pnpm@10.34.11 install --frozen-lockfile --reporter=silent',
  );
}

/** Runs `command` in `folder`, unless its lock file is the one that was last installed there. */
function install(what, folder, lockFile, command) {
  const lock = readFileSync(new URL(lockFile, folder), 'utf8');
  const stamp = new URL('node_modules/.installed-lock', folder);
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === lock) return;
  console.error(`Installing ${what}…`);
  execSync(command, { cwd: folder, stdio: ['ignore', 2, 2] });
  writeFileSync(stamp, lock);
}
