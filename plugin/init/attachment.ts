import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { execa } from 'execa';
import type { Payload } from '../hooks/adapter.ts';
import { adapters } from '../hooks/adapters.ts';
import { hookHandler, ourHandlers, serverEntry, serverIn, skillPath } from './attach.ts';
import { converse, PATIENCE_MS } from './converse.ts';
import { reading } from './edits.ts';
import { JsonText } from './json-text.ts';
import { launchers } from './launcher.ts';
import { type Check, type HostSetup, note, ok, problem, type Scope } from './setup.ts';

/**
 * Checks what a scope's files hold, by running it. With nothing of Steersman's in them there are no checks. A file
 * may have come with a cloned repository, so a command runs only if it is the one that `init` would write.
 */
export async function checkAttachment(setup: HostSetup, scope: Scope): Promise<Check[]> {
  const files = setup.files(scope);
  const json = reading(files.hooks, (text) => new JsonText(text));
  const server = reading(files.server, (text) => serverIn(text, files.server));
  const events = Object.keys(adapters[setup.name].events);
  const handlers = events.flatMap((event) => ourHandlers(json, event));
  if (handlers.length === 0 && !server) return [];

  const repair = `Run "steersman init ${setup.name}${scope.name === 'project' ? ' --project' : ''}".`;
  const commands = launchers().map((launcher) => hookHandler(setup, scope, launcher).command);
  const missing = events.filter((event) => ourHandlers(json, event).length === 0);
  const stale = handlers.find(({ command }) => !commands.includes(String(command)));
  const narrowed = handlers.find(({ matcher }) => matcher && matcher !== '*' && matcher !== '.*');
  const entry = launchers()
    .map((launcher) => serverEntry(setup, launcher))
    .find((own) => startsAlike(own, server));

  const checks: Check[] = [];
  if (missing.length > 0)
    checks.push(problem(`${files.hooks} has no hook for ${missing.join(', ')}. ${repair}`));
  else if (stale)
    checks.push(problem(`${files.hooks} runs "${stale.command}", which is not this installation. ${repair}`));
  else if (narrowed)
    checks.push(
      problem(`${files.hooks} hides calls from the ${narrowed.path[1]} hook with a matcher. Remove it.`),
    );
  else
    checks.push(
      await inScratch((place) => probeHook(setup, String(handlers[0]?.command), files.hooks, place)),
    );

  if (!entry)
    checks.push(problem(`${files.server} does not start this installation's MCP server. ${repair}`));
  else if (server?.enabled === false) checks.push(problem(`${files.server} switches the MCP server off.`));
  else
    checks.push(await inScratch((place) => probeServer([entry.command, ...entry.args], files.server, place)));

  if (!existsSync(skillPath(setup, scope)))
    checks.push(note(`${skillPath(setup, scope)} is missing. ${repair}`));
  return [...checks, ...(await setup.diagnose(scope))];
}

const startsAlike = (own: Payload, found?: Payload) =>
  own.command === found?.command && isDeepStrictEqual(own.args, found?.args);

interface Place {
  cwd: string;
  env: Record<string, string>;
}

/** The command in the payload is only ever judged. */
async function probeHook(setup: HostSetup, command: string, file: string, place: Place): Promise<Check> {
  const payload = {
    session_id: 'doctor',
    cwd: place.cwd,
    ...setup.shellCall,
    tool_input: { command: 'steersman disarm last' },
  };
  const { all } = await execa(command, {
    ...place,
    shell: true,
    input: JSON.stringify(payload),
    all: true,
    reject: false,
    timeout: PATIENCE_MS,
  });
  return all.includes('"deny"') && !all.includes('systemMessage')
    ? ok(`The hook in ${file} runs, and refused a test command.`)
    : problem(
        `The hook in ${file} does not work: ${all.slice(0, 500) || 'it did not refuse a test command.'}`,
      );
}

function probeServer(command: string[], file: string, place: Place): Promise<Check> {
  const params = {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'doctor', version: '1' },
  };
  return converse(command, place, [
    { method: 'initialize', params },
    { method: 'notifications/initialized' },
    { method: 'tools/list', params: {} },
  ]).then(
    ({ tools }) => ok(`The MCP server in ${file} starts, and lists ${[tools].flat().length} tools.`),
    (error: Error) => problem(`The MCP server in ${file} does not start: ${error.message}`),
  );
}

/** A probe gets a state and settings of its own, so that it leaves no session behind. */
async function inScratch(probe: (place: Place) => Promise<Check>): Promise<Check> {
  const cwd = mkdtempSync(join(tmpdir(), 'steersman-doctor-'));
  const own = {
    STEERSMAN_HOME: join(cwd, 'state'),
    STEERSMAN_DATABASE_URL: '',
    XDG_CONFIG_HOME: cwd,
    APPDATA: cwd,
    CODEX_HOME: cwd,
  };
  // macOS finds the settings by the home folder alone.
  const env = process.platform === 'darwin' ? { ...own, HOME: cwd } : own;
  return probe({ cwd, env }).finally(() => rmSync(cwd, { recursive: true, force: true }));
}
