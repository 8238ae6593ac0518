import { governing } from '../../actors/session/governing.ts';
import type { Session } from '../../actors/session/session.ts';
import type { Tool } from '../../actors/tools/tool.ts';
import { isUsable, toolName, tools } from '../../actors/tools/tools.ts';
import type { Settings } from '../../machines/settings/settings.ts';
import type { Agent, Dispose } from './contract.ts';

/** What one agent is shown of its tools. Each change costs a prompt-cache miss, so none is ever taken back. */
export class Presentation {
  readonly #agent: Agent;
  #hidden?: Map<Tool, Dispose>;
  #native?: Dispose;

  constructor(agent: Agent) {
    this.#agent = agent;
  }

  /** Brings it up to date with the session, and says whether anything changed. */
  update(session: Session, registeredWith: Settings): boolean {
    const { tools: shown } = this.#agent.ctx;
    let changed = this.#hidden === undefined;
    this.#hidden ??= new Map(
      tools
        .filter((tool) => !isUsable(tool, session))
        .map((tool) => [tool, shown.restrict({ deny: [toolName(tool, registeredWith)] })]),
    );
    for (const [tool, show] of this.#hidden) {
      if (!isUsable(tool, session)) continue;
      show();
      this.#hidden.delete(tool);
      changed = true;
    }

    // A run_code program can write unseen, and in code mode it is the only tool.
    const mustSeeCalls = !this.#native && session.info.settings.mode !== 'observe' && governing(session);
    if (mustSeeCalls && shown.get('run_code', this.#agent)) {
      this.#native = shown.presentAs('native');
      changed = true;
    }
    return changed;
  }

  dispose(): void {
    for (const show of this.#hidden?.values() ?? []) show();
    this.#native?.();
  }
}
