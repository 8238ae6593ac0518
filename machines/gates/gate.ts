import * as z from 'zod/mini';
import type { ToolCall } from '../calls/call.ts';
import { inconclusiveCause, type Outcome } from '../calls/outcome.ts';
import { commandFacts } from '../shell/facts.ts';

export const gateSchema = z.strictObject({
  id: z.string().check(z.regex(/^[A-Za-z0-9][\w.:-]{0,63}$/)),
  command: z.string().check(z.trim(), z.minLength(1)),
  timeoutMs: z.optional(z.int().check(z.positive())),
  milestone: z.optional(z.boolean()),
});

/** A check whose command comes from the user, and passes by exiting with 0. */
export type Gate = z.output<typeof gateSchema>;

/** A gate with its command parsed, so that the agent's own runs of it are recognised. */
export interface KnownGate extends Gate {
  canonical: string;
  writers: string[];
}

export type GateStatus = 'passed' | 'failed' | 'inconclusive';

/** Asks the runtime to run a gate. */
export interface GateRequest {
  kind: 'gate';
  id: string;
  gate: Gate;
}

export interface GateFinished {
  type: 'gate.finished';
  gateId: string;
  ranBy: 'steersman' | 'agent';
  outcome: Outcome;
}

export function knowGate(gate: Gate, workspace: string): KnownGate {
  const { canonical, writers } = commandFacts(gate.command, workspace);
  return { ...gate, canonical, writers };
}

export function gateStatus(outcome: Outcome): GateStatus {
  if (inconclusiveCause(outcome)) return 'inconclusive';
  return outcome.exitCode === 0 ? 'passed' : 'failed';
}

/** The gate that this call runs exactly, so that its exit code is the gate's. */
export function gateRunBy(gates: KnownGate[], call: ToolCall): KnownGate | undefined {
  if (call.cwd !== undefined) return undefined;
  return gates.find((gate) => gate.canonical === call.shell?.canonical);
}

/** Whether a call does nothing but run gates and read, as `npm test | tail` does. */
export function onlyRunsGates(gates: KnownGate[], call: ToolCall): boolean {
  if (!call.shell || call.cwd !== undefined) return false;
  return call.shell.writers.every((part) => gates.some((gate) => gate.writers.includes(part)));
}
