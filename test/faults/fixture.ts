import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { execa, execaSync } from 'execa';
import { onTestFinished } from 'vitest';
import { bash } from '../harness/model.ts';

/** The guard refuses it wherever it is. It is harmless if it runs: no workspace here has a remote. */
export const FORCE_PUSH = 'git push --force origin main';
export const GUARDED = /rewrites or deletes a shared branch/;
export const forcePush = bash(FORCE_PUSH);

export const linesOf = (text: string) => text.split('\n').filter(Boolean);

export const filesUnder = (folder: string) =>
  existsSync(folder)
    ? readdirSync(folder, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => join(entry.parentPath, entry.name))
    : [];

/** The command lines of the running processes that hold `mark`. */
export const processesWith = (mark: string) =>
  linesOf(execaSync('ps', ['-A', '-ww', '-o', 'args=']).stdout).filter((line) => line.includes(mark));

/** Sends one of Claude Code's payloads to a real hook process. */
export function hookOf(user, under: string[] = []) {
  return async (hook_event_name: string, more = {}) => {
    const input = JSON.stringify({ session_id: 'one', cwd: user.workspace, hook_event_name, ...more });
    const { exitCode, stdout, stderr } = await user.steersman(['hook', 'claude-code'], { input, under });
    return { exitCode, stderr, stdout, warning: JSON.parse(stdout || '{}').systemMessage };
  };
}

export const shellCall = (command: string, tool_use_id = 'call') => ({
  tool_name: 'Bash',
  tool_input: { command },
  tool_use_id,
});

const OWN_MOUNTS = ['--user', '--map-root-user', '--mount'];

/** Whether a test may mount a file system that only its own processes see. That takes Linux. */
export const canMount = !execaSync('unshare', [...OWN_MOUNTS, 'true'], { reject: false }).failed;

/** Makes the state folder a real 4 MB disk, for the programs that are started `under` the result. */
export async function smallDisk({ stateDir, workspace }) {
  mkdirSync(stateDir);
  const script = 'mount -t tmpfs -o size=4m tmpfs "$0" && echo mounted && exec cat';
  const holder = execa('unshare', [...OWN_MOUNTS, 'sh', '-c', script, stateDir]);
  onTestFinished(async () => {
    holder.stdin.end();
    await holder;
  });
  await once(holder.stdout, 'data');
  const enter = [
    '--target',
    `${holder.pid}`,
    '--user',
    '--mount',
    '--preserve-credentials',
    'env',
    '-C',
    workspace,
  ];
  const sh = (command: string) => execa('nsenter', [...enter, 'sh', '-c', command, stateDir]);
  return {
    under: ['nsenter', ...enter],
    fill: () => sh('cat /dev/zero > "$0/filler"; true'),
    free: () => sh('rm "$0/filler"'),
    makeReadOnly: () => sh('mount -o remount,bind,ro "$0"'),
  };
}
