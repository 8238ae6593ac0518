import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import type { Answer, Call } from '../harness/model.ts';
import type { User } from './user.ts';

const isOwn = (tool: string) => /^(falsification|cybernetics_|cybersyn_)/.test(tool);

const codex = {
  name: 'codex',
  transcripts: '.codex/sessions',
  configure: (user: User, url: string) =>
    user.putHome(
      '.codex/config.toml',
      `model_provider = "scripted" # on loopback
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
features = { plugins = false, remote_plugin = false, apps = false, daemon_auto_start = false, daemon_updates = false, unbounded_connection_retries = false }

[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "SCRIPTED_KEY"
request_max_retries = 0
stream_max_retries = 0
`,
    ),
  start: (user: User, _url: string, flags = ['-m', 'gpt-5.5', '--dangerously-bypass-hook-trust']) =>
    user.run('codex', ['exec', '--json', '-s', 'danger-full-access', ...flags, 'Fix the project.'], {
      env: { SCRIPTED_KEY: 'none' },
    }),
  messages: (body) => body.input,
  events(answer: Answer, turn: number) {
    const item = ({ tool, args }, index: number) => {
      const call_id = `call_${turn}_${index}`;
      const calling = (name, given, more?) => ({
        type: 'function_call',
        call_id,
        name,
        arguments: JSON.stringify(given),
        ...more,
      });
      const custom = (name, input) => ({ type: 'custom_tool_call', call_id, name, input });
      if (tool === 'bash')
        return calling('exec_command', { cmd: args.command, workdir: args.workdir, login: false });
      if (tool === 'write')
        return custom(
          'apply_patch',
          `*** Begin Patch\n*** Add File: ${args.file_path}\n+${args.content.trimEnd()}\n*** End Patch\n`,
        );
      if (typeof args === 'string') return custom(tool, args);
      return calling(tool, args, isOwn(tool) && { namespace: 'mcp__steersman' });
    };
    const items =
      typeof answer === 'string'
        ? [{ type: 'message', role: 'assistant', content: [{ type: 'output_text', text: answer }] }]
        : [answer].flat().map(item);
    const response = { id: `response_${turn}` };
    return [
      { type: 'response.created', response },
      ...items.map((item) => ({ type: 'response.output_item.done', item })),
      { type: 'response.completed', response },
    ];
  },
};

const gemini = {
  name: 'gemini',
  transcripts: '.gemini/tmp',
  configure: (user: User) =>
    user.putHome(
      '.gemini/settings.json',
      JSON.stringify({
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        model: { disableLoopDetection: true },
        security: { auth: { selectedType: 'gemini-api-key' } },
      }),
    ),
  start: (user: User, url: string, flags = []) =>
    user.run(
      'gemini',
      [
        '-m',
        'gemini-2.5-flash',
        '--approval-mode',
        'yolo',
        '-o',
        'stream-json',
        ...flags,
        '-p',
        'Fix the project.',
      ],
      {
        env: { GEMINI_API_KEY: 'none', GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_TRUST_WORKSPACE: 'true' },
      },
    ),
  messages: (body) => body.contents,
  events(answer: Answer) {
    const part = ({ tool, args }) => {
      if (tool === 'bash')
        return {
          functionCall: {
            name: 'run_shell_command',
            args: { command: args.command, dir_path: args.workdir },
          },
        };
      return {
        functionCall: {
          name: isOwn(tool) ? `mcp_steersman_${tool}` : tool.replace(/^write$/, 'write_file'),
          args,
        },
      };
    };
    const parts = typeof answer === 'string' ? [{ text: answer }] : ([answer].flat() as Call[]).map(part);
    return [{ candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }] }];
  },
};

export const AGENTS = { codex, gemini };

/** Sets a real agent up for a user, with a scripted model on loopback, and attaches Steersman as they would. */
export async function attach(user: User, agent: typeof codex | typeof gemini, initFlags: string[] = []) {
  let script: Answer[] = [];
  let seen = 0;
  const heard: string[] = [];
  const server = createServer(async (request, response) => {
    const messages = agent.messages(await json(request)) ?? [];
    heard.push(textsIn(messages.slice(seen).filter((message) => !isModels(message))).join('\n'));
    seen = messages.length;
    const events = agent.events(script.shift() ?? 'Done.', heard.length);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const url = `http://127.0.0.1:${(server.address() as { port: number }).port}`;

  await user.run('git', ['init', '--quiet']);
  agent.configure(user, url);
  await user.steersman(['init', agent.name, ...initFlags], { reject: true });

  /** Plays a script to the agent's end. `replies[n]` is all that the model was told after its answer `n`. */
  return async function play(steps: Answer[], flags?: string[]) {
    [script, seen, heard.length] = [[...steps], 0, 0];
    const { exitCode, stdout, stderr } = await agent.start(user, url, flags);
    if (exitCode !== 0) throw new Error(`${agent.name} exited with ${exitCode}: ${stderr}\n${stdout}`);
    const [opening, ...replies] = heard;
    return { opening, replies, stdout, stderr };
  };
}

export function transcriptsOf(user: User, { transcripts }: { transcripts: string }): string[] {
  const folder = join(user.home, transcripts);
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => /(rollout|session)-.*\.jsonl$/.test(path))
    .map((path) => join(folder, path));
}

const isModels = ({ role, type }) => role === 'model' || role === 'assistant' || /_call$/.test(type);

const textsIn = (value): string[] =>
  typeof value === 'string'
    ? [value]
    : typeof value === 'object' && value
      ? Object.values(value).flatMap(textsIn)
      : [];
