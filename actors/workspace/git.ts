import { devNull } from 'node:os';

/** Settings through which a repository could make git run a program or write to it. */
const INERT = ['-c', 'core.fsmonitor=false', '-c', `core.hooksPath=${devNull}`, '-c', 'protocol.allow=never'];

/** Makes the current folder the repository, on which not even the user's own settings have an effect. */
const OWN_STORE = { GIT_DIR: '.', GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' };

/** Git ran, and exited with an error. */
export class GitError extends Error {}

/**
 * Runs git in a user's folder and returns its output. It inherits no `GIT_*` variable.
 * Use only plumbing that never reads the work tree: reading it would run the repository's filters.
 */
export function git(cwd: string, args: string[], input?: Buffer | string): Promise<Buffer> {
  return run(cwd, args, environment(), input);
}

/** Runs git on a bare repository of Steersman's own. */
export function gitOnStore(store: string, args: string[], input?: Buffer | string): Promise<Buffer> {
  return run(store, args, environment(OWN_STORE), input);
}

async function run(
  cwd: string,
  args: string[],
  env: NodeJS.ProcessEnv,
  input?: Buffer | string,
): Promise<Buffer> {
  // Not execa: importing it costs a hook process more than a whole capture does.
  const { spawn } = await import('node:child_process');
  return new Promise((resolve, reject) => {
    const child = spawn('git', [...INERT, ...args], { cwd, env, windowsHide: true });
    const output: Buffer[] = [];
    const errors: Buffer[] = [];
    child.stdout.on('data', (chunk) => output.push(chunk));
    child.stderr.on('data', (chunk) => errors.push(chunk));
    child.on('error', (error) => reject(new Error(`Checkpoints need git on the PATH (${error.message}).`)));
    child.on('close', (code) => {
      if (code === 0) resolve(Buffer.concat(output));
      else reject(new GitError(`git ${args[0]} failed: ${Buffer.concat(errors).toString().trim()}`));
    });
    // A git that exits early closes its input; its exit code tells why.
    child.stdin.on('error', () => {}).end(input);
  });
}

/** Starts git on a store so that it may outlive this process. Resolves when it has ended, however it ended. */
export async function gitInBackground(store: string, args: string[]): Promise<void> {
  const { spawn } = await import('node:child_process');
  const child = spawn('git', [...INERT, ...args], {
    cwd: store,
    env: environment(OWN_STORE),
    windowsHide: true,
    detached: true,
    stdio: 'ignore',
  });
  child.unref();
  await new Promise((resolve) => child.on('error', resolve).on('close', resolve));
}

/** The objects in the output of `git cat-file --batch`, with a gap for each that is missing. */
export function parseBatch(output: Buffer): (Buffer | undefined)[] {
  const contents: (Buffer | undefined)[] = [];
  for (let offset = 0; offset < output.length; ) {
    const start = output.indexOf('\n', offset) + 1 || output.length;
    const size = /^[0-9a-f]+ \w+ (\d+)\n/.exec(output.toString('latin1', offset, start))?.[1];
    contents.push(size === undefined ? undefined : output.subarray(start, start + Number(size)));
    offset = size === undefined ? start : start + Number(size) + 1;
  }
  return contents;
}

function environment(more = {}): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_'));
  return {
    ...Object.fromEntries(inherited),
    ...more,
    GIT_OPTIONAL_LOCKS: '0',
    GIT_NO_LAZY_FETCH: '1',
    GIT_LITERAL_PATHSPECS: '1',
    LC_ALL: 'C',
  };
}
