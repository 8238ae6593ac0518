import type { CallRequest } from '../../machines/calls/call.ts';
import type { CallKind } from '../../machines/calls/kinds.ts';
import type { CallResult } from '../../machines/calls/outcome.ts';

/** What a host writes to a hook. Nothing about its shape is taken on trust. */
export type Payload = Record<string, unknown>;

/** What has happened in the host. */
export type HookEvent =
  | { type: 'started'; resumed: boolean }
  | { type: 'prompted'; text: string }
  | { type: 'calling'; call: CallRequest }
  | { type: 'called'; call: CallRequest; result: CallResult; approvedPlan?: string }
  | { type: 'stopping' };

/** What Steersman has to say to it. With no field set, that is nothing. */
export interface Reply {
  /** The call or the stop must not go ahead, or not without the user's word. */
  objection?: { reason: string; asks?: boolean; endsTurn?: boolean };
  /** For the model. */
  notice?: string;
  /** For the user. */
  warning?: string;
}

/** Translates between one host's hooks and Steersman. It decides nothing. */
export interface HookAdapter {
  /** Whether a hook can put a call to the user. Where it cannot, asking hangs or lets the command run. */
  canAsk: boolean;
  /** A reader for each of the host's events that Steersman attaches to. It may find nothing to report. */
  events: Record<string, (payload: Payload) => HookEvent | undefined>;
  /** The host's form of a reply. */
  answer(reply: Reply, event: HookEvent, payload: Payload): object;
}

/** The name under which hosts know Steersman's MCP server. */
export const SERVER_NAME = 'steersman';
/** The argument in which a hook tells that server whose call it is, where the host does not. */
export const SESSION_ARGUMENT = 'steersmanSession';

export const text = (value: unknown) => (typeof value === 'string' ? value : undefined);

export const fields = (value: unknown): Payload =>
  typeof value === 'object' && value !== null ? (value as Payload) : {};

export const listOf = (value: unknown): Payload[] => (Array.isArray(value) ? value.map(fields) : []);

/** The text of a result, which is a string, a list of parts or an MCP result. */
export function textOf(value: unknown): string {
  if (typeof value === 'string') return value;
  if (Array.isArray(value)) return value.map(textOf).join('\n');
  const { text: own, content } = fields(value);
  return text(own) ?? (Array.isArray(content) ? textOf(content) : (JSON.stringify(value) ?? ''));
}

/** Looks a tool up in lists of names, parted by spaces. */
export function kindIn(names: Partial<Record<CallKind, string>>, tool: string): CallKind {
  const found = Object.entries(names).find(([, list]) => list.split(' ').includes(tool));
  return (found?.[0] as CallKind | undefined) ?? 'unknown';
}

/** A call to one of Steersman's own tools under its plain name, if `prefix` marks it as one. */
export function ownCall(prefix: string, { id, tool, args }: CallRequest): CallRequest | undefined {
  if (!tool.startsWith(prefix)) return undefined;
  const { [SESSION_ARGUMENT]: _, ...asked } = fields(args);
  return { id, tool: tool.slice(prefix.length), args: asked, kind: 'own' };
}

/** The events and fields that all three hosts spell alike. */
export const started = ({ source }: Payload): HookEvent => ({
  type: 'started',
  resumed: source === 'resume',
});
export const prompted = ({ prompt }: Payload): HookEvent => ({ type: 'prompted', text: text(prompt) ?? '' });
export const stopping = (): HookEvent => ({ type: 'stopping' });
export const reportedCall = (payload: Payload): CallRequest => ({
  id: text(payload.tool_use_id) ?? '',
  tool: text(payload.tool_name) ?? '',
  args: payload.tool_input,
});

/** A reply as Claude Code defined it, and as the other hosts mostly take it. It never says "allow". */
export function standardAnswer({ objection, notice, warning }: Reply, event: HookEvent, payload: Payload) {
  const decides = objection && event.type === 'calling';
  const specific = {
    ...(decides && {
      permissionDecision: objection.asks ? 'ask' : 'deny',
      permissionDecisionReason: objection.reason,
    }),
    ...(notice && { additionalContext: notice }),
  };
  return {
    ...(objection && !decides && { decision: 'block', reason: objection.reason }),
    ...((decides || notice) && {
      hookSpecificOutput: { hookEventName: payload.hook_event_name, ...specific },
    }),
    ...(warning && { systemMessage: warning }),
  };
}

/** The fields of a JSON object. A line that is cut off has none. */
export function parseFields(json = ''): Payload {
  try {
    return fields(JSON.parse(json));
  } catch {
    return {};
  }
}
