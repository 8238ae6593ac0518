import { AIMessage } from '@langchain/core/messages';
import { fakeModel } from '@langchain/core/testing';
import { execa } from 'execa';
import { createAgent, tool } from 'langchain';
import { expect, onTestFinished, test } from 'vitest';
import * as z from 'zod';
import { Steersman } from '../../../actors/session/steersman.ts';
import { steersmanMiddleware } from '../../../plugin/langchain/index.ts';
import { bash, call, claim, verify } from '../../harness/model.ts';
import { journalOf, makePlace, STRICT } from '../../harness/place.ts';

const adding = (body: string) => call('write_file', { file_path: 'add.js', content: `exports.add = (a, b) => ${body};\n` });

async function runAgent(script, settings = {}, config = {}) {
  const place = makePlace();
  const steersman = new Steersman({ ...settings, stateDir: place.stateDir });
  onTestFinished(() => steersman.close());
  async function shell({ command }) {
    const { all, exitCode } = await execa(command, { shell: true, cwd: place.workspace, all: true, reject: false });
    return { output: all, exitCode };
  }
  const tools = [
    tool(shell, { name: 'bash', schema: z.object({ command: z.string() }) }),
    tool(({ file_path, content }) => place.put(file_path, content) ?? 'Written.', { name: 'write_file', schema: z.object({ file_path: z.string(), content: z.string() }) }),
    tool(() => Promise.reject(new Error('Out of order.')), { name: 'broken', schema: z.object({}) }),
  ];
  const model = [...script, 'Done.'].reduce(
    (model, step) => (typeof step === 'string' ? model.respond(new AIMessage(step)) : model.respondWithTools([{ name: step.tool, args: step.args }])),
    fakeModel(),
  );
  const agent = createAgent({ model, tools, middleware: [steersmanMiddleware({ steersman, workspace: place.workspace, host: { warn() {} } })] });
  const { messages } = await agent.invoke({ messages: 'Fix the project.' }, { recursionLimit: 100, ...config });
  const texts = (wanted: string) => messages.filter(({ type }) => type === wanted).map(({ text }) => text);
  return { results: texts('tool'), told: texts('human').slice(1), journal: await journalOf(place) };
}

test('a change needs a claim, which the run of its gate settles, in the session of the thread', async () => {
  const script = [adding('a + b'), claim('It subtracts'), adding('a + b'), verify(), bash('node check.js')];
  const { results, told, journal } = await runAgent(script, STRICT, { configurable: { thread_id: 'thread-1' } });
  expect(results[0]).toContain('No claim is open');
  expect(results[3]).toContain('Run exactly `node check.js`');
  expect(told.at(-1)).toContain('is corroborated');
  expect(journal).toMatchObject({ id: 'thread-1', host: 'langchain' });
  expect(journal.events.at(-1).type).toBe('turn.ended');
});

test('a stop is refused until the gate has passed', async () => {
  const settings = { gateRegistry: [{ id: 'test', command: 'node check.js', milestone: true }] };
  const { told, journal } = await runAgent([adding('a + b'), 'Done.', bash('node check.js')], settings);
  expect(told[1]).toContain('The turn cannot end yet');
  expect(journal.of('stop.judged').map(({ verdict }) => verdict.decision)).toEqual(['deny', 'allow']);
});

test('a retry loop is noticed, refused and ended', async () => {
  const { told, results, journal } = await runAgent(Array(25).fill(bash('cat missing.txt')));
  expect(told.length).toBeGreaterThan(1);
  expect(results.length).toBeLessThan(25);
  expect(journal.events.at(-1).type).toBe('turn.ended');
});

test("a tool's error reaches the model, as it does without the middleware", async () => {
  const { results, journal } = await runAgent([call('broken')]);
  expect(results[0]).toContain('Out of order.');
  expect(journal.of('call.finished')[0].outcome.isError).toBe(true);
});
