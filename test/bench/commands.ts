import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { execaSync } from 'execa';
import { Steersman } from '../../dist/actors.js';
import { ROOT } from '../harness/install.ts';
import { type Figure, inScratch, median, timed, typical } from './figures.ts';
import { makeProject, work } from './workload.ts';

const BIN = join(ROOT, 'dist/steersman.cjs');
const SIZES = [
  { events: 1000, files: 100 },
  { events: 10_000, files: 1000 },
];

const COMMANDS = [
  'sessions',
  'status last',
  'log last',
  'verify',
  'replay last',
  'disarm last',
  'guard ls',
  'checkpoints last',
  'rollback last start --dry-run',
  'export last --jsonl ../out.jsonl',
  'export last --html ../out.html',
  'insights',
  'proposals',
];

/** Each command as a whole process, and the MCP server, on a session and a project of the usual size and ten times it. */
export default async (): Promise<Figure[]> => {
  const columns = [];
  for (const size of SIZES) columns.push(await inScratch((folder) => timeAll(folder, size)));
  const row = (measure: string, cells: string[]) => ({ measure, value: cells.join(' / ') });
  return [
    row(
      'events',
      SIZES.map(({ events }) => `${events}`),
    ),
    ...Object.keys(columns[0]).map((name) =>
      row(
        name,
        columns.map((column) => `${column[name].toFixed(1)} ms`),
      ),
    ),
  ];
};

async function timeAll(folder: string, { events, files }: (typeof SIZES)[number]) {
  const cwd = makeProject(join(folder, 'project'), files);
  const env = { PATH: process.env.PATH, HOME: folder, STEERSMAN_HOME: join(folder, 'state') };
  const steersman = new Steersman({ stateDir: env.STEERSMAN_HOME });
  await work(await steersman.open({ id: 'one', workspace: cwd, host: { name: 'codex' } }), 0, events / 2);
  await steersman.close();

  const run = (args: string[]) =>
    typical(3, () => execaSync(process.execPath, args, { cwd, env, extendEnv: false }));
  const times = { 'bare Node': await run(['-e', '0']) };
  for (const command of COMMANDS) times[command] = await run([BIN, ...command.split(' ')]);

  const client = new Client({ name: 'bench', version: '1' });
  const transport = new StdioClientTransport({ command: process.execPath, args: [BIN, 'mcp'], cwd, env });
  times['mcp, until it is ready'] = await timed(() => client.connect(transport));
  const calls = [];
  for (let round = 0; round < 21; round++) {
    calls.push(
      await timed(() =>
        client.callTool({
          name: 'cybernetics_status',
          arguments: {},
          _meta: { sessionId: 'one', threadId: 'one' },
        }),
      ),
    );
  }
  times['mcp, a tool call'] = median(calls);
  await client.close();
  return times;
}
