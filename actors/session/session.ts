import type { AnyStateMachine, SnapshotFrom } from 'xstate';
import type { CallRequest } from '../../machines/calls/call.ts';
import type { CallResult } from '../../machines/calls/outcome.ts';
import type { Concern } from '../../machines/concern.ts';
import type { EventBody, SessionInfo } from '../../machines/events.ts';
import { mergeNotices } from '../../machines/notices.ts';
import { capture } from '../../machines/text/capture.ts';
import type { Verdict } from '../../machines/verdict.ts';
import { settle } from '../effects/settle.ts';
import type { RecordEvent, Recorder } from '../journal/recorder.ts';
import { type Status, statusOf } from '../supervisor/status.ts';
import type { Supervisor } from '../supervisor/supervisor.ts';
import { judgeStop, ruling } from '../supervisor/verdicts.ts';
import { callTool, type ToolAnswer } from '../tools/tools.ts';
import { observeFiles } from '../workspace/observe.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { admitCall, finishCall, unjudged } from './calls.ts';
import { decide, type HumanDecision } from './decisions.ts';
import type { Host } from './host.ts';

export interface SessionParts {
  recorder: Recorder;
  host: Host;
  files: Workspace;
  stateDir: string;
  parent?: Session;
  onClose(): void;
}

/**
 * One supervised agent session. A host calls these methods as things happen. None of those rejects: a fault in
 * Steersman is shown once, and the agent goes on.
 */
export class Session {
  readonly recorder: Recorder;
  readonly host: Host;
  readonly files: Workspace;
  readonly stateDir: string;
  readonly parent?: Session;
  readonly #onClose: () => void;
  readonly #faults = new Set<string>();

  constructor({ recorder, host, files, stateDir, parent, onClose }: SessionParts) {
    this.recorder = recorder;
    this.host = host;
    this.files = files;
    this.stateDir = stateDir;
    this.parent = parent;
    this.#onClose = onClose;
  }

  /** The user has said something. */
  async userPrompted(text: string): Promise<void> {
    await this.safely(async () => {
      // What changed between turns is the user's work, and no reason to hold the agent's next stop.
      if (this.supervisor.actor.getSnapshot().matches('idle')) await observeFiles(this, 'user');
      await this.record({ type: 'user.prompted', text: this.#capped(text) });
    });
  }

  /** The user has approved a plan. */
  async planApproved(plan: string): Promise<void> {
    await this.safely(() => this.record({ type: 'plan.approved', plan: this.#capped(plan) }));
  }

  /** Before each request to the model. Runs any gate that is due, and gives the message to add, if there is one. */
  async beforeStep({
    cursor,
    signal,
  }: {
    cursor?: number;
    signal?: AbortSignal;
  } = {}): Promise<string | undefined> {
    await this.safely(async () => {
      await this.record({ type: 'step.started', cursor });
      await settle(this, signal);
    });
    return this.takeNotices();
  }

  /** Before a tool runs. On `deny` it must not run, and the model gets the reason. */
  async beforeCall(request: CallRequest, signal?: AbortSignal): Promise<Verdict> {
    return (await this.safely(() => admitCall(this, request, {}, signal))) ?? unjudged(this, request);
  }

  /** After a tool that was let through has run. */
  async afterCall(request: CallRequest, result: CallResult): Promise<void> {
    await this.safely(() => finishCall(this, request, result));
  }

  /** Runs one of Steersman's own tools for the model. */
  async callTool(name: string, args: unknown, signal?: AbortSignal): Promise<ToolAnswer> {
    const answer = await this.safely(() => callTool(this, name, args, signal));
    return (
      answer ?? {
        text: `Steersman could not run ${name}. Tell the user, and go on without it.`,
        isError: true,
      }
    );
  }

  /** When the agent wants to end its turn. On `deny` the turn goes on, and the model gets the reason. */
  async beforeStop(signal?: AbortSignal): Promise<Verdict> {
    const verdict = await this.safely(async () => {
      await observeFiles(this, 'agent');
      await this.record({ type: 'stop.requested' });
      await settle(this, signal);
      const judged = await this.transact((record) => {
        const event = judgeStop(this.supervisor);
        record(event);
        return event;
      });
      if (judged.unverified && !judged.verdict.withheld)
        this.host.warn?.(`This turn ends unverified. ${judged.unverified}`);
      return judged.verdict;
    });
    return (
      verdict ?? ruling(this.supervisor, { decision: 'allow', reason: 'Steersman could not judge the stop.' })
    );
  }

  async turnEnded({ cursor }: { cursor?: number } = {}): Promise<void> {
    await this.safely(async () => {
      await this.record({ type: 'turn.ended', cursor });
      await this.recorder.flush();
    });
  }

  /** The notices that await the model, merged into one message. Observe mode records them and gives only its own. */
  async takeNotices(): Promise<string | undefined> {
    if (this.supervisor.notices().length === 0) return undefined;
    return this.safely(() =>
      this.transact((record) => {
        const all = this.supervisor.notices();
        const notices = this.info.settings.mode === 'observe' ? this.supervisor.context.notices : all;
        const withheld = all.slice(notices.length);
        if (all.length > 0)
          record({ type: 'notices.delivered', notices, ...(withheld.length > 0 && { withheld }) });
        return notices.length > 0 ? mergeNotices(notices) : undefined;
      }),
    );
  }

  /** A person's decision, which `via` says how it came. Rejects, with the cause, when it does not apply. */
  decide(decision: HumanDecision, via: string): Promise<string> {
    return decide(this.recorder, decision, via);
  }

  status(): Status {
    return statusOf(this.supervisor);
  }

  /** Stores a snapshot and lets go of the session. It can be opened again. */
  async close(): Promise<void> {
    this.#onClose();
    await this.safely(() => this.recorder.flush());
  }

  get supervisor(): Supervisor {
    return this.recorder.supervisor;
  }

  get info(): SessionInfo {
    return this.supervisor.context.session;
  }

  /** The current snapshot of one of the session's machines. */
  view<Machine extends AnyStateMachine>(concern: Concern<Machine>): SnapshotFrom<Machine> {
    return this.supervisor.view(concern);
  }

  /** See {@link Recorder.transact}. */
  transact<Result>(work: (record: RecordEvent) => Result): Promise<Result> {
    return this.recorder.transact(work);
  }

  record(event: EventBody & { effect?: string }): Promise<void> {
    return this.transact((record) => record(event));
  }

  /** What keeps the session from being fully supervised and recorded now, if anything. */
  get fault(): string | undefined {
    return this.#causes()[0];
  }

  /** Tells the user, the model and the journal of a fault, once. */
  async reportFault(cause: string): Promise<void> {
    if (this.#faults.has(cause)) return;
    this.#faults.add(cause);
    if (cause === this.recorder.outage) {
      if (this.parent) return this.parent.reportFault(cause);
      if (this.recorder.markTold()) return;
    }
    if (this.host.isNewFault?.(cause) === false) return;
    const message = this.recorder.masker.mask(`Steersman has a fault. ${cause}`);
    this.host.warn?.(message);
    await this.record({ type: 'fault.occurred', message }).catch(() => {});
  }

  /** Runs work whose fault must not reach the host. It gives nothing when the work throws. */
  async safely<Result>(work: () => Promise<Result>): Promise<Result | undefined> {
    try {
      const result = await work();
      for (const cause of this.#causes()) await this.reportFault(cause);
      return result;
    } catch (error) {
      await this.reportFault(String(error));
      return undefined;
    }
  }

  #causes(): string[] {
    const causes = Object.entries(this.supervisor.errors).map(
      ([id, error]) => `The ${id} machine threw: ${error}`,
    );
    const { trouble } = this.recorder;
    return trouble ? [...causes, trouble] : causes;
  }

  #capped(text: string): string {
    return capture(text, this.info.settings.outputCapChars);
  }
}
