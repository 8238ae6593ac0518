import type { SessionInfo } from '../../events.ts';
import type { Gate } from '../../gates/gate.ts';
import { commandFacts } from '../../shell/facts.ts';
import type { Learned } from '../session/learned.ts';
import { VARIANT_NAMES, type Variant } from '../session/variants.ts';
import { isSameGate } from '../tally/tally.ts';

/** All that learning can ever change. The protocol is not in the list, and neither is any other setting. */
export type Change =
  | { kind: 'add-gate' | 'stricter' | 'milestone-only'; gate: Pick<Gate, 'id' | 'command'> }
  | { kind: 'bandit'; variants: Variant[] }
  | { kind: 'pattern'; rootCause: string; sessions: number }
  | { kind: 'revert'; proposal: string };

/** Gates are added before they are scheduled, and of two schedules for one gate the stricter holds. */
const ORDER: Change['kind'][] = ['add-gate', 'stricter', 'milestone-only', 'bandit', 'pattern'];

/** Whether a change from a ledger is on the list. One that was imported could name anything. */
export const isListed = (change: Change) =>
  change.kind === 'bandit'
    ? change.variants.length > 0 && change.variants.every((variant) => VARIANT_NAMES.includes(variant))
    : change.kind === 'revert' || ORDER.includes(change.kind);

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
        gates = [...gates, { id: change.gate.id, command: change.gate.command, milestone: true }];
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
