import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { afterAll, beforeAll, describe, onTestFinished } from 'vitest';
import { NO_POSTGRES, POSTGRES_BIN, startPostgres } from './postgres.ts';

/** A suite with a cluster of its own. With no PostgreSQL it is skipped, and says why. */
export function describeWithPostgres(name: string, suite: (postgres) => void) {
  // The runner hides what a skipped file writes to the console.
  if (!POSTGRES_BIN) process.stderr.write(`Skipping "${name}": ${NO_POSTGRES}.\n`);
  describe.skipIf(!POSTGRES_BIN)(name, () => {
    const postgres = {};
    beforeAll(async () => void Object.assign(postgres, await startPostgres()), 60_000);
    afterAll(() => postgres.close?.(), 60_000);
    suite(postgres);
  });
}

/** A bad network between Steersman and a database. Set `mode`, and connect to `url`. */
export async function startRelay(databaseUrl: string) {
  const target = new URL(databaseUrl);
  const sockets = new Set();
  const relay = {
    url: '',
    connections: 0,
    lostAnswers: 0,
    /** `silent` passes nothing on. The others let the next prompt's write through, and then lose its answer. */
    mode: 'open' as 'open' | 'silent' | 'hangUpAfterWrite' | 'silentAfterWrite',
  };
  const server = createServer((client) => {
    relay.connections++;
    const upstream = connect(Number(target.port), target.hostname);
    let isDeaf = false;
    let answered = () => {};
    for (const [socket, other] of [
      [client, upstream],
      [upstream, client],
    ]) {
      sockets.add(socket.setNoDelay());
      socket.on('error', () => {}).on('close', () => other.destroy());
    }
    client.on('data', (data) => {
      if (relay.mode === 'silent') return;
      if (relay.mode !== 'open' && data.includes('user.prompted')) {
        isDeaf = true;
        relay.lostAnswers++;
        if (relay.mode === 'hangUpAfterWrite') answered = () => client.destroy();
        relay.mode = relay.mode === 'hangUpAfterWrite' ? 'open' : 'silent';
      }
      upstream.write(data);
    });
    upstream.on('data', (data) => (isDeaf ? answered() : client.write(data)));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  relay.url = databaseUrl.replace(`:${target.port}/`, `:${server.address().port}/`);
  return relay;
}
