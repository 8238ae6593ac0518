// A whole host: an agent loop with one tool, under supervision. Its model is a script that repeats a failing command.
// Run it with `node examples/library/own-host.js`, after `npm run build`.
import { randomUUID } from 'node:crypto';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describeTool, Steersman, usableTools } from 'dsh-steersman/actors';

async function runAgent(steersman, workspace, model, prompt) {
  const bash = async ({ command }) => {
    const { stdout, stderr, status } = spawnSync(command, { cwd: workspace, shell: true, encoding: 'utf8' });
    return { output: stdout + stderr, exitCode: status };
  };
  const session = await steersman.open({ id: randomUUID(), workspace, host: { name: 'mine', runCommand: bash } });
  const messages = [prompt];
  await session.userPrompted(prompt);
  for (;;) {
    const notice = await session.beforeStep();
    if (notice) messages.push(notice);
    const ownTools = usableTools(session).map((tool) => describeTool(tool, session.info.settings));
    const call = await model(messages, ownTools);
    const verdict = call ? await session.beforeCall(call) : await session.beforeStop();
    if (verdict.decision !== 'allow') messages.push(verdict.reason);
    else if (call) {
      const own = call.tool !== 'bash' && (await session.callTool(call.tool, call.args));
      const result = own ? { output: own.text, isError: own.isError } : await bash(call.args);
      await session.afterCall(call, result);
      messages.push(result.output);
    }
    if (verdict.endsTurn || (!call && verdict.decision === 'allow')) break;
  }
  await session.turnEnded();
  return messages;
}

const commands = Array(4).fill('cat config.json');
const model = async () => commands.length > 0 && { id: randomUUID(), tool: 'bash', args: { command: commands.pop() } };

const workspace = mkdtempSync(join(tmpdir(), 'steersman-example-'));
const steersman = new Steersman({}, { store: null });
for (const message of await runAgent(steersman, workspace, model, 'Show the configuration.')) console.log(message.trim());
await steersman.close();
rmSync(workspace, { recursive: true });
