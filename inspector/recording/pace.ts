import { setImmediate, setTimeout } from 'node:timers/promises';

const QUIET_MS = 200;

/** Makes work in the background give way to a person who is moving through a session. */
export class Pace {
  #busyUntil = 0;

  /** Notes that someone is waiting for an answer, and will likely want another. */
  hold(): void {
    this.#busyUntil = performance.now() + QUIET_MS;
  }

  /** Resolves once waiting requests have had their turn. SQLite answers without leaving the thread, so they need one. */
  async turn(): Promise<void> {
    await setImmediate();
    while (performance.now() < this.#busyUntil) await setTimeout(QUIET_MS / 4);
  }
}
