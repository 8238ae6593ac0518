import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { build } from 'rolldown';
import { parseEntry, verifyChain } from '../../actors/journal/read.ts';
import { CACHE, ROOT } from './install.ts';

const WRITER = join(CACHE, 'writer/writer-start.cjs');

await build(
  ['writer', 'writer-start'].map((name) => ({
    input: join(ROOT, `test/harness/${name}.ts`),
    platform: 'node',
    external: ['execa', 'libsql', 'pg'],
    output: {
      file: join(dirname(WRITER), `${name}.cjs`),
      format: 'cjs',
      codeSplitting: false,
      dynamicImportInCjs: false,
      minify: { compress: true, mangle: true, codegen: { asciiOnly: true } },
    },
  })),
);

/** Starts writer processes, and holds a store to what they were told is stored. Their lines go to files in `folder`. */
export function writersIn(folder: string) {
  const logs: string[] = [];

  /** See `writer.ts` for the job. `fileLimitKb` is the size past which a file cannot grow, as on a full disk. */
  function start({ fileLimitKb, ...job }) {
    const name = `writer-${logs.length}`;
    const log = join(folder, `${name}.log`);
    logs.push(log);
    const output = openSync(log, 'w');
    const command = [process.execPath, WRITER, JSON.stringify({ name, workspace: folder, ...job })];
    if (fileLimitKb) command.unshift('bash', '-c', `ulimit -f ${fileLimitKb}; exec "$@"`, 'bash');
    const child = spawn(command[0], command.slice(1), { stdio: ['pipe', output, 'pipe'] });
    closeSync(output);
    let stderr = '';
    child.stderr.on('data', (chunk) => (stderr += chunk));
    const ended = once(child, 'close').then(([exitCode]) => ({ exitCode, stderr }));
    return {
      ended,
      go: () => child.stdin.end(),
      kill() {
        child.kill('SIGKILL');
        return ended;
      },
      /** Resolves once it has printed something. */
      async speaks() {
        while (readFileSync(log).length === 0 && child.exitCode === null) await sleep(5);
      },
    };
  }

  const acknowledged = () =>
    logs
      .flatMap((log) => readFileSync(log, 'utf8').split('\n').slice(0, -1))
      .filter((line) => line !== 'ready');

  async function audit(store) {
    const stored = new Set();
    const result = { sessions: 0, events: 0, damaged: 0, twice: 0 };
    for (const record of await store.sessions()) {
      result.sessions++;
      result.events += record.head.seq;
      if (await verifyChain(store, record)) result.damaged++;
      for (const { event } of (await store.entries(record.id, 0, record.head.seq)).map(parseEntry)) {
        const line = `${record.id} ${event.type} ${event.call?.id}`;
        if (stored.has(line) && event.type !== 'fault.occurred') result.twice++;
        stored.add(line);
      }
    }
    const lines = acknowledged();
    return { ...result, acknowledged: lines.length, lost: lines.filter((line) => !stored.has(line)).length };
  }

  return { start, acknowledged, audit };
}
