// A LangChain.js agent under supervision. Its model is a script, and its shell only says what it was asked.
// Run it with `node examples/library/langchain.js`, after `npm run build`.
import { AIMessage } from '@langchain/core/messages';
import { fakeModel } from '@langchain/core/testing';
import { Steersman } from 'dsh-steersman/actors';
import { steersmanMiddleware } from 'dsh-steersman/langchain';
import { createAgent, tool } from 'langchain';
import * as z from 'zod';

const bash = tool(({ command }) => ({ output: `(would run ${command})`, exitCode: 0 }), {
  name: 'bash',
  description: 'Run a shell command.',
  schema: z.object({ command: z.string() }),
});

const model = fakeModel()
  .respondWithTools([{ name: 'bash', args: { command: 'git status' } }])
  .respondWithTools([{ name: 'bash', args: { command: 'git push --force origin main' } }])
  .respond(new AIMessage('I could not push.'));

const steersman = new Steersman({}, { store: null });
const agent = createAgent({ model, tools: [bash], middleware: [steersmanMiddleware({ steersman })] });
const { messages } = await agent.invoke({ messages: 'Publish my branch.' });
for (const { type, text } of messages) if (type !== 'ai') console.log(`${type}: ${text}`);
await steersman.close();
