import type { HookHost } from '../hooks/adapters.ts';

/** Where Steersman is attached: for the user, or for the project in `folder`. */
export interface Scope {
  name: 'user' | 'project';
  folder: string;
}

/** One finding of `steersman doctor`. */
export interface Check {
  status: 'ok' | 'note' | 'problem';
  message: string;
}

export const ok = (message: string): Check => ({ status: 'ok', message });
export const note = (message: string): Check => ({ status: 'note', message });
export const problem = (message: string): Check => ({ status: 'problem', message });

/** What differs between the hosts that take hooks, an MCP server and a skill. */
export interface HostSetup {
  name: HookHost;
  /** The files for a scope. `server` is TOML or JSON, by its name. */
  files(scope: Scope): { hooks: string; server: string; skills: string };
  /** The handler for each event, from the command line that starts the hook. */
  handler(command: string, scope: Scope): { command: string; [key: string]: unknown };
  /** What the server's entry needs besides its command. */
  server: Record<string, unknown>;
  /** How the host announces a shell command to a hook. */
  shellCall: { hook_event_name: string; tool_name: string };
  /** What the user still has to do or should know. Steersman takes no trust step for them. */
  nextSteps(scope: Scope): string[];
  /** Looks for what would keep this host from running a set-up that is in its files. */
  diagnose(scope: Scope): Promise<Check[]>;
}

/** A first checkpoint of a large project takes seconds. */
export const HOOK_TIMEOUT_SECONDS = 60;
