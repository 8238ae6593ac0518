import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import pg from 'pg';

const DEBIAN = '/usr/lib/postgresql';
const debianFolders = existsSync(DEBIAN)
  ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, 'bin'))
  : [];

/** The folder of PostgreSQL's server programs, if they are installed. */
export const POSTGRES_BIN = [...debianFolders, ...(process.env.PATH ?? '').split(delimiter)].find((folder) =>
  ['initdb', 'postgres'].every((program) => existsSync(join(folder, program))),
);
export const NO_POSTGRES = `PostgreSQL's server is not installed (no initdb on the PATH or under ${DEBIAN})`;
export const PASSWORD = 'hunter2-of-the-fleet';

/** Starts a throwaway cluster on loopback, which asks for a password. `durable` leaves it waiting for the disk. */
export async function startPostgres({ durable = false } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'steersman-postgres-'));
  const data = join(folder, 'data');
  const owner = await unprivileged();
  if (owner) chownSync(folder, owner.uid, owner.gid);
  writeFileSync(join(folder, 'password'), PASSWORD, { mode: 0o644 });
  const options = { ...owner, cwd: folder };
  const init = `-U fleet -A scram-sha-256 --pwfile password -E UTF8 --no-locale --no-sync -D ${data}`;
  await execa(join(POSTGRES_BIN, 'initdb'), init.split(' '), options);

  const port = await freePort();
  const urlOf = (database: string) => `postgres://fleet:${PASSWORD}@127.0.0.1:${port}/${database}`;
  const settings = [
    `port=${port}`,
    'listen_addresses=127.0.0.1',
    'unix_socket_directories=',
    `fsync=${durable}`,
  ];
  let server;
  let databases = 0;
  const killServer = () => server?.kill('SIGQUIT');
  process.on('exit', killServer);

  async function start() {
    if (server) return;
    const args = ['-D', data, ...settings.flatMap((setting) => ['-c', setting])];
    server = spawn(join(POSTGRES_BIN, 'postgres'), args, { ...options, stdio: 'ignore' });
    while (!(await sql(urlOf('postgres'), 'SELECT 1').catch(() => false))) {
      if (server.exitCode !== null) throw new Error(`PostgreSQL exited with ${server.exitCode}.`);
      await sleep(25);
    }
  }

  /** `SIGINT` closes every connection first. `SIGQUIT` is a crash, from which the next start recovers. */
  async function stop(signal = 'SIGINT') {
    if (!server) return;
    server.kill(signal);
    await once(server, 'exit');
    server = undefined;
  }

  await start();
  return {
    port,
    start,
    stop,
    /** The URL of a new, empty database. */
    async database() {
      const name = `fleet_${++databases}`;
      await start();
      await sql(urlOf('postgres'), `CREATE DATABASE ${name}`);
      return urlOf(name);
    },
    async close() {
      await stop('SIGQUIT');
      process.off('exit', killServer);
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

/** Runs SQL behind Steersman's back, and gives the rows. */
export async function sql(url: string, text: string) {
  const client = new pg.Client(url).on('error', () => {});
  try {
    await client.connect();
    return (await client.query(text)).rows;
  } finally {
    await client.end();
  }
}

/** PostgreSQL refuses to run as root. */
async function unprivileged() {
  if (process.getuid?.() !== 0) return undefined;
  const [uid, gid] = await Promise.all(
    ['-u', '-g'].map(async (flag) => Number((await execa('id', [flag, 'nobody'])).stdout)),
  );
  return { uid, gid };
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}
