/** The parts of DeepSeek Harness that the plugin uses. They are plain objects, so no host package is imported. */

import type { Subagents } from './subagents.ts';

export type Dispose = () => void;

export interface TextBlock {
  type: string;
  text?: string;
}

export interface Message {
  id: string;
  role: 'user';
  content: TextBlock[];
  source: { kind: string; plugin?: string; form?: string; summary?: string };
}

export interface Agent {
  id: string;
  ctx: Context;
  session: {
    /** The length of the host's log. */
    seq: number;
    header: { cwd?: string; parentSession?: string; origin?: string; seedLength?: number };
  };
  steer(message: Message): void;
}

export interface Execution {
  name: string;
  arguments: unknown;
  callId: string;
  /** Marks a call made from within another, which code mode lets through. */
  parent?: symbol;
  agent?: Agent;
  signal: AbortSignal;
}

export interface ToolResult {
  isError: boolean;
  value?: unknown;
  error?: { message: string; info?: { code: string } };
  content: TextBlock[];
}

export interface ToolSchema {
  name: string;
  description: string;
  parameters: { properties?: Record<string, unknown> };
}

export interface ToolDefinition extends ToolSchema {
  output: { schema: object; render(args: unknown, value: string): TextBlock[] };
  execute(args: unknown, execution: Execution): Promise<string>;
}

export interface Tools {
  register(tool: ToolDefinition): Dispose;
  restrict(filter: { deny: string[] }): Dispose;
  guard(refusal: (execution: Execution) => string | undefined): Dispose;
  presentAs(mode: 'native'): Dispose;
  get(name: string, agent?: Agent): ToolSchema | undefined;
  schemas(agent?: Agent): ToolSchema[];
  execute(execution: Execution): Promise<ToolResult>;
}

type CallDecision = { kind: 'allow' } | { kind: 'deny' | 'ask'; reason?: string };
type StepDecision = { kind: 'reject' } | { kind: 'enter'; messages: Message[] };
type Next<Result> = () => Promise<Result>;

export interface Events {
  'agent/created'(payload: { agent: Agent }): void;
  'agent/disposed'(payload: { agent: Agent }): void;
  'agent/pre-step'(
    payload: { agent: Agent; messages: Message[]; signal: AbortSignal },
    next: Next<StepDecision>,
  ): Promise<StepDecision>;
  'agent/turn-stopping'(payload: { agent: Agent; signal: AbortSignal }): Promise<void>;
  'session/event'(
    session: { id: string },
    event: { type: string; seq: number; data: { usage?: { inputTokens: number; outputTokens: number } } },
  ): void;
  'session/flush'(session: { id: string }): Promise<unknown> | undefined;
  'system-prompt/assemble'(
    assembly: unknown,
    context: { agent?: Agent },
    next: Next<unknown>,
  ): Promise<unknown>;
  'tools/pre-execute'(execution: Execution, next: Next<CallDecision>): Promise<CallDecision>;
  'tools/execute'(execution: Execution, next: Next<ToolResult>): Promise<ToolResult>;
  'tools/result'(execution: Execution, result: ToolResult): void;
}

/** Services that a profile may lack. */
export interface Services {
  agents: { get(id: string): Agent | undefined };
  approval: {
    effectivePolicy(session: Agent['session']): 'ask' | 'never';
    request(request: {
      agent: Agent;
      toolName: string;
      callId?: string;
      reason: string;
      signal?: AbortSignal;
    }): Promise<'allowed-once' | 'rejected' | 'cancelled' | 'unavailable'>;
  };
  commands: {
    register(command: {
      name: string;
      description: string;
      input: { hint: string };
      handler(call: { agent: Agent; rawInput: string }): Promise<{ kind: 'success' | 'error'; text: string }>;
    }): Dispose;
  };
  invariants: {
    register(name: string, install: (ctx: Context, fail: (message: string) => never) => void): Dispose;
  };
  subagents: Subagents;
  skills: {
    register(skill: { name: string; description: string; source: 'runtime'; content: string }): Dispose;
  };
  systemPrompt: { assemble(context: object): Promise<unknown> };
  userQuestions: {
    ask(request: {
      agent: Agent;
      signal: AbortSignal;
      questions: { id: string; question: string; options: { label: string }[] }[];
    }): Promise<{ answers: { selected: string[] }[] }>;
  };
}

export interface Context {
  tools: Tools;
  on<Name extends keyof Events>(name: Name, listener: Events[Name], options?: { prepend: boolean }): Dispose;
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined;
  inject<Name extends keyof Services>(
    names: Name[],
    use: (ctx: Context & Pick<Services, Name>) => void,
  ): void;
  effect(start: () => () => unknown): Dispose;
}
