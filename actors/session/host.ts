import type { ToolCall } from '../../machines/calls/call.ts';
import type { CallResult } from '../../machines/calls/outcome.ts';
import type { Approval } from '../../machines/guard/findings.ts';
import type { SubagentRequest, SubagentRun } from './subagent.ts';

/** What an agent host can do for one session. Everything but its name is optional. */
export interface Host {
  name: string;
  /**
   * Runs a gate or an experiment in the workspace, with the sandbox and approval of the agent's own shell. A command
   * that is refused resolves with `isError`. Without it, the agent is told to run the command itself.
   */
  runCommand?(request: { command: string; timeoutMs: number; signal: AbortSignal }): Promise<CallResult>;
  /** Resolves with the option that the human chose, or with nothing when there is nobody to ask. */
  askHuman?(request: {
    question: string;
    options: string[];
    signal: AbortSignal;
  }): Promise<string | undefined>;
  /** Asks the user whether a call that the guard stopped may run. Without it or `asksUser`, the call is refused. */
  approve?(request: { call: ToolCall; reason: string; signal?: AbortSignal }): Promise<Approval>;
  /** The host takes the verdict `ask`, and puts it to the user itself. */
  asksUser?: boolean;
  /** Runs one subagent with a fresh context and read-only tools. It rejects only when none could be started. */
  runSubagent?(request: SubagentRequest): Promise<SubagentRun>;
  /** The names of the tools that this agent has now. */
  listTools?(): string[];
  /** For a host with a process for each event: false if an earlier process has shown this fault. */
  isNewFault?(cause: string): boolean;
  /** Shows the user a line, outside the conversation. It must not throw. */
  warn?(message: string): void;
}
