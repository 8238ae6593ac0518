import { inconclusiveCause, type Outcome } from '../calls/outcome.ts';
import { quoted } from '../quotation.ts';
import type { GateFinished } from './gate.ts';

/** A gate's result, with its output unless it passed. */
export function describeGateRun({ gateId, outcome }: GateFinished): string {
  const cause = inconclusiveCause(outcome);
  if (cause) return `Gate "${gateId}" was inconclusive: ${cause}.${quoteOutput(outcome)}`;
  if (outcome.exitCode === 0) return `Gate "${gateId}" passed.`;
  return `Gate "${gateId}" failed with exit code ${outcome.exitCode}.${quoteOutput(outcome)}`;
}

/** A command's output on lines of its own, each marked, so that it cannot pass for Steersman's words. */
export function quoteOutput({ output }: Pick<Outcome, 'output'>): string {
  const text = output.trim();
  return text ? `\n${quoted(text)}` : '';
}
