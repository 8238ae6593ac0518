import * as z from 'zod/mini';
import type { SessionInfo } from '../../events.ts';
import { type Gate, gateSchema } from '../../gates/gate.ts';
import { commandFacts } from '../../shell/facts.ts';
import type { Learned } from '../session/learned.ts';
import { VARIANT_NAMES } from '../session/variants.ts';
import { isSameGate } from '../tally/tally.ts';

const gate = z.pick(gateSchema, { id: true, command: true });

/** All that learning can ever change. The protocol is not in the list, and neither is any other setting. */
export const changeSchema = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('add-gate'), gate }),
  z.strictObject({ kind: z.literal('stricter'), gate }),
  z.strictObject({ kind: z.literal('milestone-only'), gate }),
  z.strictObject({
    kind: z.literal('bandit'),
    variants: z.array(z.enum(VARIANT_NAMES)).check(z.minLength(2)),
  }),
  z.strictObject({
    kind: z.literal('pattern'),
    rootCause: z.string().check(z.maxLength(200)),
    sessions: z.int(),
  }),
  z.strictObject({ kind: z.literal('revert'), proposal: z.string() }),
]);

export type Change = z.output<typeof changeSchema>;

/** Gates are added before they are scheduled, and of two schedules for one gate the stricter holds. */
const ORDER: Change['kind'][] = ['add-gate', 'stricter', 'milestone-only', 'bandit', 'pattern'];

/**
 * A new session with approved changes applied. Of its settings only the gates change: none is removed, none gets
 * another command, and none stops being a milestone. A change to a gate that the session lacks does not apply.
 */
export function applyChanges(
  session: SessionInfo,
  approved: { id: string; change: Change }[],
  draw: Omit<NonNullable<Learned['bandit']>, 'variants'>,
): SessionInfo {
  const learned: Learned = { proposals: [], added: [], stricter: [], milestoneOnly: [], patterns: [] };
  let gates = session.settings.gateRegistry;
  for (const kind of ORDER) {
    for (const { id, change } of approved.filter(({ change }) => change.kind === kind)) {
      if (change.kind === 'add-gate') {
        if (isTaken(gates, change.gate, session.workspace)) continue;
        gates = [...gates, { ...change.gate, milestone: true }];
        learned.added.push(change.gate.id);
      } else if (change.kind === 'stricter' || change.kind === 'milestone-only') {
        const known = gates.find((other) => isSameGate(other, change.gate));
        if (!known || learned.stricter.includes(known.id)) continue;
        gates = gates.map((other) => (other === known ? { ...other, milestone: true } : other));
        (change.kind === 'stricter' ? learned.stricter : learned.milestoneOnly).push(known.id);
      } else if (change.kind === 'bandit') learned.bandit = { ...draw, variants: change.variants };
      else if (change.kind === 'pattern')
        learned.patterns.push({ id, rootCause: change.rootCause, sessions: change.sessions });
      learned.proposals.push(id);
    }
  }
  if (learned.proposals.length === 0) return session;
  return { ...session, settings: { ...session.settings, gateRegistry: gates }, learned };
}

function isTaken(gates: Gate[], added: Gate, workspace: string): boolean {
  return gates.some(({ id, command }) => id === added.id || isSameCommand(command, added.command, workspace));
}

export const isSameCommand = (first: string, second: string, workspace: string) =>
  commandFacts(first, workspace).canonical === commandFacts(second, workspace).canonical;
