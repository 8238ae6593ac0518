import type { Verdict } from '../../machines/verdict.ts';

/** Something that Steersman would have told the model, at or just after a step. */
export interface Finding {
  /** Counted from 0. */
  step: number;
  kind: string;
  message: string;
}

/** For the machines that refuse call after call: the kind of notice with which such an episode begins. */
const EPISODE_OPENERS: Record<string, string> = { progress: 'stall', falsification: 'loop' };

/** Collects a run's findings: every notice, and the first refusal of each episode. */
export class Findings {
  readonly all: Finding[] = [];
  readonly #episodes = new Set<string>();

  addNotice(step: number, kind: string, message: string): void {
    this.#episodes.delete(kind);
    this.all.push({ step, kind, message });
  }

  /** `subject` tells the refused thing from others, where each has an episode of its own. */
  addRefusal(step: number, { machine, reason }: Verdict, subject: string): void {
    const opener = EPISODE_OPENERS[machine];
    const episode = opener ?? `${machine} ${subject}`;
    if (this.#episodes.has(episode)) return;
    this.#episodes.add(episode);
    this.all.push({ step, kind: opener ? 'refusal' : machine, message: reason });
  }

  /** A message from the user ends every episode. */
  endEpisodes(): void {
    this.#episodes.clear();
  }
}
