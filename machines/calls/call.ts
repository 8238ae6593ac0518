import type { GuardFacts } from '../guard/findings.ts';
import { type CommandFacts, commandFacts } from '../shell/facts.ts';
import { maskFacts } from '../shell/masked-facts.ts';
import { capture } from '../text/capture.ts';
import { digest } from '../text/digest.ts';
import { type CallKind, kindOf } from './kinds.ts';

/** A tool call as a host reports it. The optional fields override what the name and arguments suggest. */
export interface CallRequest {
  id: string;
  tool: string;
  /** The model's arguments, which may be malformed. */
  args: unknown;
  kind?: CallKind;
  command?: string;
  cwd?: string;
  paths?: string[];
}

/** A tool call as the machines and the journal know it. Its texts are capped. */
export interface ToolCall extends GuardFacts {
  id: string;
  tool: string;
  kind: CallKind;
  /** Whether it can change the workspace. */
  changes: boolean;
  /** Equal for calls that ask for the same thing, whatever their description. */
  digest: string;
  /** The arguments as JSON, except for a shell call. */
  args?: string;
  command?: string;
  shell?: CommandFacts;
  /** Where a command runs, if not in the workspace's root. */
  cwd?: string;
  paths?: string[];
  /** In a parent's journal: the subagent session that made the call. */
  subagent?: string;
  /** Steersman runs it for the model, as a listed experiment. */
  experiment?: boolean;
  /** Set by the guard on a call that throws work away, so that a checkpoint comes first. */
  discards?: boolean;
}

const COMMAND_CAP = 2000;
const ARGS_CAP = 500;
const MAX_WRITERS = 20;

/**
 * Works out what a call does.
 *
 * @example
 * describeCall({ id: '1', tool: 'bash', args: { command: 'git status' } }).changes; // false
 */
export function describeCall(request: CallRequest, workspace?: string): ToolCall {
  const { id, tool } = request;
  const { kind, command, cwd, paths, args } = resolveRequest(request);
  if (command !== undefined) {
    const facts = commandFacts(command, workspace);
    const elsewhere = cwd !== undefined && cwd !== workspace && cwd !== '.';
    return {
      id,
      tool,
      kind,
      changes: facts.writers.length > 0,
      digest: digest(`${tool} ${elsewhere ? cwd : ''} ${facts.canonical}`),
      command: capture(command, COMMAND_CAP),
      shell: capFacts(maskFacts(facts, command, workspace)),
      ...(elsewhere && { cwd }),
    };
  }
  const { description: _, ...asked } = args;
  const json = JSON.stringify(asked);
  return {
    id,
    tool,
    kind,
    changes: kind === 'edit' || kind === 'shell' || kind === 'unknown',
    digest: digest(`${tool} ${json}`),
    args: capture(json, ARGS_CAP),
    ...(paths && { paths }),
  };
}

/** A request with its kind, and its uncapped command, folder and paths, read from the arguments. */
export function resolveRequest(request: CallRequest) {
  const args = (typeof request.args === 'object' ? (request.args ?? {}) : {}) as Record<string, unknown>;
  const kind = request.kind ?? kindOf(request.tool, args);
  const path = text(args.file_path ?? args.path);
  return {
    kind,
    args,
    command: request.command ?? (kind === 'shell' ? text(args.command) : undefined),
    cwd: request.cwd ?? text(args.workdir),
    paths: request.paths ?? (path === undefined ? undefined : [path]),
  };
}

const text = (value: unknown) => (typeof value === 'string' ? value : undefined);

function capFacts(facts: CommandFacts): CommandFacts {
  if (facts.canonical.length <= COMMAND_CAP) return facts;
  const canonical = capture(facts.canonical, COMMAND_CAP);
  const { writers } = facts;
  const few = writers.length <= MAX_WRITERS;
  return { ...facts, canonical, writers: few ? writers.map((part) => capture(part, ARGS_CAP)) : [canonical] };
}
