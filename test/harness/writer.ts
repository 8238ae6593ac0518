// A process that makes tool calls, and prints a line for each event once it is acknowledged.
import { writeSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { Steersman } from '../../actors/session/steersman.ts';

const {
  name,
  settings,
  workspace,
  sessions,
  calls = 100_000,
  lanes = 1,
  waitForStart,
} = JSON.parse(process.argv[2]);
const output = 'export const value = compute(input);\n'.repeat(20);
const host = { name: 'writer', warn: (message) => console.error(message) };

let next = 0;

export async function work() {
  if (waitForStart) {
    writeSync(1, 'ready\n');
    await text(process.stdin);
  }
  const steersman = new Steersman(settings);
  await Promise.all(Array.from({ length: lanes }, () => write(steersman)));
  await steersman.close();
}

async function write(steersman) {
  while (next < calls) {
    const id = sessions[next % sessions.length];
    const request = { id: `${name}.${next}`, tool: 'read', args: { file_path: `src/${name}/${next++}.ts` } };
    const session = await steersman.open({ id, workspace, host, shared: true });
    await session.beforeCall(request);
    writeSync(1, `${id} call.judged ${request.id}\n`);
    await session.afterCall(request, { output });
    writeSync(1, `${id} call.finished ${request.id}\n`);
  }
}
