import { resolve } from 'node:path';
import type { InspectionEvent } from 'xstate';
import type { Concern } from '../../machines/concern.ts';
import type { SessionInfo } from '../../machines/events.ts';
import { withoutDatabaseUrl } from '../../machines/settings/database-url.ts';
import { parseSettings, type Settings, type SettingsInput } from '../../machines/settings/settings.ts';
import { openStore, stateDirOf } from '../journal/open-store.ts';
import { Courier } from '../journal/outage/courier.ts';
import { DamagedJournal } from '../journal/read.ts';
import { Recorder, type RecorderOptions } from '../journal/recorder.ts';
import { LEDGER_PREFIX, type Store } from '../journal/store.ts';
import { withApproved } from '../learning/approved.ts';
import { type Charts, defineCharts } from '../supervisor/supervisor.ts';
import { Workspace } from '../workspace/workspace.ts';
import { eventsBeforeFork, type ForkPoint } from './fork.ts';
import type { Host } from './host.ts';
import { hasMoved } from './moved.ts';
import { Session } from './session.ts';

export interface SteersmanOptions {
  /** Where journals go, in place of the store that the settings name. With `null`, nothing is journalled. */
  store?: Store | null;
  /** The machines to spawn for each session. */
  concerns?: Concern[];
  /** An XState observer for every actor. */
  inspect?: (event: InspectionEvent) => void;
  now?: () => number;
}

export interface OpenOptions {
  id: string;
  workspace: string;
  host: Host;
  /** Settings for this session alone. A session that has started keeps those that it started with. */
  settings?: Settings;
  /** For a subagent: the session that started it, whose armed loop governs its changes too. */
  parent?: Session;
  forkOf?: ForkPoint;
  /** Other processes may be serving the session too, so opening it is no resume. */
  shared?: boolean;
}

/**
 * Opens supervised sessions, which share a store and no state.
 *
 * @example
 * const steersman = new Steersman({ mode: 'strict', gateRegistry: [{ id: 'test', command: 'npm test' }] });
 * const session = await steersman.open({ id: 'run-1', workspace: process.cwd(), host: { name: 'my-agent' } });
 * const verdict = await session.beforeCall({ id: '1', tool: 'write', args: { file_path: 'a.ts' } });
 */
export class Steersman {
  readonly settings: Settings;
  readonly stateDir: string;
  readonly store?: Store;
  readonly courier?: Courier;
  readonly charts: Charts;
  readonly #options: RecorderOptions;
  readonly #sessions = new Map<string, Promise<Session>>();

  /** Throws on invalid settings, and touches no file. */
  constructor(settings?: SettingsInput, { store, concerns, inspect, now = Date.now }: SteersmanOptions = {}) {
    const parsed = parseSettings(settings);
    this.settings = withoutDatabaseUrl(parsed);
    this.stateDir = stateDirOf(this.settings);
    this.store = store === null ? undefined : (store ?? openStore(parsed));
    this.charts = defineCharts(concerns);
    this.courier = this.store && new Courier(this.store, this.charts);
    this.#options = { courier: this.courier, charts: this.charts, inspect, now };
  }

  /** Starts a session, or goes on with it where its journal ends. A store that fails does not make it reject. */
  open(options: OpenOptions): Promise<Session> {
    const session = this.#sessions.get(options.id) ?? this.#open(options);
    this.#sessions.set(options.id, session);
    return session;
  }

  /** Joins a stored session from outside its host, to act for a person. Rejects unless its journal is sound. */
  async join(id: string, host: Host): Promise<Session> {
    const record = await this.store?.session(id);
    if (!record || id.startsWith(LEDGER_PREFIX)) throw new Error(`There is no session ${id}.`);
    const session = await this.open({ id, workspace: record.workspace, host, shared: true });
    if (session.recorder.trouble) throw new Error(session.recorder.trouble);
    return session;
  }

  /** Closes every open session, then the store. */
  async close(): Promise<void> {
    for (const session of [...this.#sessions.values()]) await (await session).close();
    await this.courier?.close();
  }

  async #open({
    id,
    workspace,
    host,
    settings = this.settings,
    parent,
    forkOf,
    shared,
  }: OpenOptions): Promise<Session> {
    const fresh: SessionInfo = {
      id,
      host: host.name,
      workspace: resolve(workspace),
      settings: withoutDatabaseUrl(settings),
      parent: parent?.info.id,
    };
    const { recorder, forkedAt, problem } = await this.#load(fresh, forkOf);
    const approved = recorder.started ? { session: fresh } : await withApproved(fresh, this.courier);
    const known = recorder.started ? recorder.supervisor.context.session.workspace : fresh.workspace;
    const moved = hasMoved(known, fresh.workspace, shared);
    const session = new Session({
      recorder,
      host,
      parent,
      stateDir: this.stateDir,
      files:
        parent?.info.workspace === fresh.workspace
          ? parent.files
          : new Workspace(moved ? fresh.workspace : known, this.stateDir),
      onClose: () => this.#sessions.delete(id),
    });
    await session.transact((record) => {
      if (!recorder.started) return record({ type: 'session.started', session: approved.session });
      if (moved) record({ type: 'session.moved', workspace: fresh.workspace });
      if (forkOf && forkedAt) record({ type: 'session.forked', from: forkOf.id, seq: forkedAt });
      else if (shared) return;
      else record({ type: 'session.resumed' });
      for (const effect of session.supervisor.context.running) {
        record({ type: 'effect.interrupted', id: effect, reason: 'the host ended before it finished.' });
      }
    });
    if (problem) await session.reportFault(problem);
    if (approved.problem) await session.reportFault(approved.problem);
    return session;
  }

  async #load(
    fresh: SessionInfo,
    forkOf?: ForkPoint,
  ): Promise<{ recorder: Recorder; forkedAt?: number; problem?: string }> {
    const recorder = new Recorder(fresh, this.#options);
    await recorder.load();
    if (!forkOf || recorder.started || recorder.trouble) return { recorder };
    try {
      const inherited = (await this.courier?.attempt((store) => eventsBeforeFork(store, forkOf))) ?? [];
      recorder.inherit(inherited);
      return { recorder, forkedAt: inherited.length };
    } catch (error) {
      if (error instanceof DamagedJournal) return { recorder, problem: error.message };
      throw error;
    }
  }
}
