import type { Session } from '../../actors/session/session.ts';
import type { Steersman } from '../../actors/session/steersman.ts';
import type { SettingsInput } from '../../machines/settings/settings.ts';
import type { Agent, Context } from './contract.ts';
import { hostFor } from './host.ts';
import { Presentation } from './presentation.ts';
import { openWithSettings } from './settings.ts';

/** One of the host's agents, with its session. */
export class SupervisedAgent {
  readonly presentation: Presentation;
  /** Why its turn must end before the next step, after a refusal that said so. */
  ending?: string;
  #session: Promise<Session>;

  constructor(agent: Agent, session: Promise<Session>) {
    this.presentation = new Presentation(agent);
    this.#session = session;
  }

  /** The session, once everything that the host has reported so far is in its journal. */
  get session(): Promise<Session> {
    return this.#session;
  }

  /** Queues work from a hook that the host does not wait for. Like the session's own methods, it must not reject. */
  later(work: (session: Session) => Promise<void>): void {
    this.#session = this.#session.then(async (session) => {
      await work(session);
      return session;
    });
  }
}

/** Opens a session for each agent when it is first heard from, so a plugin loaded in mid-session finds them too. */
export class SupervisedAgents {
  readonly steersman: Steersman;
  readonly #ctx: Context;
  readonly #config?: SettingsInput;
  readonly #agents = new Map<string, SupervisedAgent>();

  constructor(ctx: Context, steersman: Steersman, config?: SettingsInput) {
    this.#config = config;
    this.steersman = steersman;
    this.#ctx = ctx;
    ctx.on('agent/disposed', ({ agent }) => void this.#release(agent.id));
  }

  of(agent: Agent): SupervisedAgent {
    const supervised = this.#agents.get(agent.id) ?? new SupervisedAgent(agent, this.#open(agent));
    this.#agents.set(agent.id, supervised);
    return supervised;
  }

  find(id: string): SupervisedAgent | undefined {
    return this.#agents.get(id);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#agents.keys()].map((id) => this.#release(id)));
    await this.steersman.close();
  }

  async #open(agent: Agent): Promise<Session> {
    const { cwd = process.cwd(), parentSession, origin, seedLength } = agent.session.header;
    const options = { id: agent.id, workspace: cwd, host: hostFor(this.#ctx, agent, cwd) };
    if (parentSession === undefined) return openWithSettings(this.steersman, this.#config, options);
    if (origin !== 'subagent')
      return this.steersman.open({ ...options, forkOf: { id: parentSession, cursor: seedLength } });

    const parentAgent = this.#ctx.get('agents')?.get(parentSession);
    const parent = await (parentAgent
      ? this.of(parentAgent).session
      : this.steersman.open({ ...options, id: parentSession, shared: true }));
    return this.steersman.open({ ...options, parent, settings: parent.info.settings });
  }

  async #release(id: string): Promise<void> {
    const supervised = this.#agents.get(id);
    this.#agents.delete(id);
    supervised?.presentation.dispose();
    await (await supervised?.session)?.close();
  }
}
