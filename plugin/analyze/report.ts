import { excerpt } from '../../machines/text/clip.ts';
import type { Analysis } from './analyze.ts';

const counted = (count: number, noun: string) =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** One run's findings, for a person. */
export function describeAnalysis({ id, steps, findings, session }: Analysis): string {
  const width = Math.max(...new Set(findings.map(({ kind }) => kind.length)));
  const lines = findings.map(
    ({ step, kind, message }) =>
      `  step ${String(step).padStart(String(steps).length)}  ${kind.padEnd(width)}  ${excerpt(message, 300)}`,
  );
  return [
    `${id}: ${counted(steps, 'step')}${session ? `, saved as session ${session}` : ''}`,
    ...lines,
    '',
  ].join('\n');
}

/** The sums over all runs. */
export class Totals {
  runs = 0;
  #steps = 0;
  #stalledRuns = 0;
  #stepsAfterStall = 0;
  readonly #kinds = new Map<string, number>();

  add({ steps, findings }: Analysis): void {
    this.runs++;
    this.#steps += steps;
    for (const { kind } of findings) this.#kinds.set(kind, (this.#kinds.get(kind) ?? 0) + 1);
    const stall = findings.find(({ kind }) => kind === 'stall');
    if (!stall) return;
    this.#stalledRuns++;
    this.#stepsAfterStall += steps - stall.step - 1;
  }

  describe(): string {
    const head = `${counted(this.runs, 'run')}, ${counted(this.#steps, 'step')}.`;
    if (this.#kinds.size === 0) return `${head} Steersman would have stayed silent.`;
    const kinds = [...this.#kinds].sort(([, a], [, b]) => b - a).map(([kind, count]) => `${kind} ${count}`);
    const share = Math.round((100 * this.#stepsAfterStall) / this.#steps);
    const stalls = `\n${counted(this.#stalledRuns, 'run')} stalled, and ${counted(this.#stepsAfterStall, 'step')} (${share}% of all) came after a first stall.`;
    return `${head} Findings: ${kinds.join(', ')}.${this.#stalledRuns > 0 ? stalls : ''}`;
  }
}
