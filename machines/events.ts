import type { ToolCall } from './calls/call.ts';
import type { Outcome } from './calls/outcome.ts';
import type { Notice } from './concern.ts';
import type { FalsificationEvent, FalsificationRequest } from './falsification/events.ts';
import type { GateFinished, GateRequest } from './gates/gate.ts';
import type { GearEvent } from './gear/events.ts';
import type { GuardEvent } from './guard/events.ts';
import type { LearningEvent } from './learning/events.ts';
import type { Learned } from './learning/session/learned.ts';
import type { Settings } from './settings/settings.ts';
import type { Verdict } from './verdict.ts';
import type { AuditRequest, WorkflowsEvent } from './workflow/session/events.ts';
import type { WorkspaceEvent } from './workspace/events.ts';

/** What a session is. It is fixed at the start, and is the input of every machine. */
export interface SessionInfo {
  id: string;
  host: string;
  workspace: string;
  settings: Settings;
  /** For a subagent: the session that started it. */
  parent?: string;
  learned?: Learned;
  /** It is played from a recording, and so is no evidence for the insights. */
  recorded?: boolean;
}

/** What any host's sessions go through. A `cursor` is the host's position in its own log, by which a fork is placed. */
type LifecycleEvent =
  | { type: 'session.started'; session: SessionInfo }
  | { type: 'session.resumed' }
  | { type: 'session.moved'; workspace: string }
  | { type: 'session.forked'; from: string; seq: number }
  | { type: 'user.prompted'; text: string }
  | { type: 'step.started'; cursor?: number }
  | { type: 'call.judged'; call: ToolCall; verdict: Verdict }
  | { type: 'call.finished'; call: ToolCall; outcome: Outcome }
  | { type: 'notices.delivered'; notices: Notice[]; withheld?: Notice[] }
  | { type: 'stop.requested' }
  | { type: 'stop.judged'; verdict: Verdict; unverified?: string }
  | { type: 'turn.ended'; cursor?: number }
  | { type: 'effect.started'; id: string; kind: string }
  | { type: 'effect.interrupted'; id: string; reason: string }
  | { type: 'fault.occurred'; message: string };

/** An event before the runtime stamps it. */
export type EventBody =
  | LifecycleEvent
  | GateFinished
  | FalsificationEvent
  | GearEvent
  | GuardEvent
  | LearningEvent
  | WorkspaceEvent
  | WorkflowsEvent;

/** An event as it is journalled. `at` is in milliseconds since 1970, and is the machines' only clock. */
export type SessionEvent = EventBody & {
  at: number /** The effect that this event is the result of. */;
  effect?: string;
};

export type EventOf<Type extends SessionEvent['type']> = Extract<SessionEvent, { type: Type }>;

/** What a machine may ask the runtime to do. An id is unique within its session. */
export type EffectRequest = GateRequest | FalsificationRequest | AuditRequest;
