import { join } from 'node:path';
import { fields, listOf, type Payload, SERVER_NAME } from '../hooks/adapter.ts';
import { adapters } from '../hooks/adapters.ts';
import { isOurHook } from '../hooks/user-hook.ts';
import { skillFile } from '../skill/skill.ts';
import { type Edit, readIfThere } from './edits.ts';
import { JsonText } from './json-text.ts';
import { commandLine, launchers } from './launcher.ts';
import type { HostSetup, Scope } from './setup.ts';
import { parseToml, withTable } from './toml-text.ts';

/** The edits that attach Steersman to a host or, with `remove`, take it away again. */
export function attachmentEdits(setup: HostSetup, scope: Scope, remove: boolean): Edit[] {
  const files = setup.files(scope);
  const [launcher] = launchers();
  const handler = remove ? undefined : hookHandler(setup, scope, launcher);
  const server = remove ? undefined : serverEntry(setup, launcher);
  return [
    { path: files.hooks, what: 'hooks', apply: (old) => withHooks(old, setup, handler) },
    { path: files.server, what: 'MCP server', apply: (old) => withServer(old, files.server, server) },
    {
      path: skillPath(setup, scope),
      what: 'skill',
      apply: () => (remove ? '' : (readIfThere(skillFile()) ?? '')),
    },
  ];
}

export const skillPath = (setup: HostSetup, scope: Scope) =>
  join(setup.files(scope).skills, 'steersman/SKILL.md');

export const hookHandler = (setup: HostSetup, scope: Scope, launcher: string[]) =>
  setup.handler(commandLine([...launcher, 'hook', setup.name]), scope);

export function serverEntry(setup: HostSetup, [command = '', ...args]: string[]) {
  return { command, args: [...args, 'mcp', '--host', setup.name], ...setup.server };
}

/** Steersman's handlers for an event, with where each is. */
export function ourHandlers(json: JsonText, event: string) {
  return listOf(json.get(['hooks', event])).flatMap(({ hooks, matcher }, group) =>
    listOf(hooks).flatMap(({ command }, index, all) => {
      const path = ['hooks', event, group, 'hooks', index];
      return isOurHook(command) ? [{ path, command, matcher, isAlone: all.length === 1 }] : [];
    }),
  );
}

/** A new handler goes last and an old one keeps its place, since Codex keys its trust by position. */
function withHooks(old: string, setup: HostSetup, handler?: object): string {
  const json = new JsonText(old);
  for (const event of Object.keys(adapters[setup.name].events)) {
    const found = ourHandlers(json, event);
    const kept = handler && found.shift();
    for (const { path, isAlone } of found.toReversed()) json.remove(isAlone ? path.slice(0, 3) : path);
    const groups = json.get(['hooks', event]);
    if (kept)
      json.set(kept.path, { ...handler, ...fields(json.get(kept.path)), command: fields(handler).command });
    else if (handler)
      json.set(['hooks', event, Array.isArray(groups) ? groups.length : 0], { hooks: [handler] });
  }
  return String(json);
}

/** The server's entry in a host's file, if it has one. */
export function serverIn(content: string, path: string): Payload | undefined {
  const found = path.endsWith('.toml')
    ? fields(parseToml(content).mcp_servers)[SERVER_NAME]
    : new JsonText(content).get(['mcpServers', SERVER_NAME]);
  return found === undefined ? undefined : fields(found);
}

/** Of an entry that is there, only the command is brought up to date. */
function withServer(old: string, path: string, entry?: Payload): string {
  const wanted = entry && { ...entry, ...serverIn(old, path), command: entry.command, args: entry.args };
  if (path.endsWith('.toml')) return withTable(old, 'mcp_servers', SERVER_NAME, wanted);
  const json = new JsonText(old);
  if (wanted) json.set(['mcpServers', SERVER_NAME], wanted);
  else json.remove(['mcpServers', SERVER_NAME]);
  return String(json);
}
