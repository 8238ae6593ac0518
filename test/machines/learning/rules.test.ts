import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyChanges } from '../../../machines/learning/proposals/change.ts';
import { foldProposal, inForce } from '../../../machines/learning/proposals/ledger.ts';
import { VARIANT_NAMES, VARIANTS } from '../../../machines/learning/session/variants.ts';
import { parseSettings } from '../../../machines/settings/settings.ts';

const RUNS = { seed: 8, numRuns: 100 };

const gate = fc.record({
  id: fc.constantFrom('a', 'b', 'c'),
  command: fc.constantFrom('make', 'npm test', 'true'),
});
const change = fc.oneof(
  fc.record({
    kind: fc.constantFrom('add-gate', 'stricter', 'milestone-only'),
    gate: gate.map((named) => ({ ...named, timeoutMs: 1, milestone: false })),
    riskyTools: fc.constant([]),
  }),
  fc.constant({ kind: 'bandit', variants: VARIANT_NAMES }),
  fc.record({ kind: fc.constant('pattern'), rootCause: fc.string(), sessions: fc.nat() }),
);
const registry = fc.uniqueArray(
  fc.tuple(gate, fc.boolean()).map(([known, milestone]) => ({ ...known, milestone, timeoutMs: 5 })),
  { selector: ({ id }) => id, minLength: 1 },
);

test('rule 1: no set of approvals changes another setting, or takes anything from a user’s gate', () => {
  fc.assert(
    fc.property(registry, fc.array(change), (gateRegistry, changes) => {
      const settings = parseSettings({ mode: 'strict', gateRegistry });
      const approved = changes.map((one, index) => ({ id: `${index}`, change: one }));
      const after = applyChanges({ id: 's', host: 'h', workspace: '/w', settings }, approved, {
        rewards: {},
        seed: 1,
      });
      expect({ ...parseSettings(after.settings), gateRegistry }).toEqual(settings);
      for (const [index, { milestone, ...rest }] of gateRegistry.entries())
        expect(after.settings.gateRegistry[index]).toMatchObject({
          ...rest,
          ...(milestone && { milestone }),
        });
      for (const id of after.learned?.milestoneOnly ?? []) {
        expect(after.learned.stricter).not.toContain(id);
        expect(after.settings.gateRegistry.find((known) => known.id === id).milestone).toBe(true);
      }
    }),
    RUNS,
  );
});

test.each([
  { kind: 'setting', mode: 'observe' },
  { kind: 'remove-gate', gate: { id: 'a', command: 'make' } },
  { kind: 'bandit', variants: ['no-rivals', 'two-cheapest'] },
])('rule 1: a change that is not listed never comes into force, even if approved: %j', (unlisted) => {
  const proposals = new Map();
  foldProposal(proposals, { type: 'proposal.made', id: 'p', at: 0, change: unlisted, evidence: '' });
  foldProposal(proposals, { type: 'proposal.approved', id: 'p', at: 0, via: 'test' });
  expect(inForce(proposals)).toEqual([]);
});

test('rule 1: no variant does without rivals', () => {
  for (const { rivals } of Object.values(VARIANTS)) expect(rivals).toBeGreaterThanOrEqual(2);
});

const made = {
  type: 'proposal.made',
  change: { kind: 'bandit', variants: VARIANT_NAMES },
  evidence: '',
  prediction: { sessions: 6, needed: 4, against: 0.2 },
};
const sample = fc.record({ session: fc.integer({ min: 0, max: 12 }).map(String), hit: fc.boolean() });
const automatic = fc.oneof(
  fc.constantFrom(
    made,
    { type: 'proposal.lapsed' },
    { type: 'proposal.approved' },
    { type: 'proposal.reverted' },
  ),
  fc.record({ type: fc.constant('proposal.tested'), samples: fc.array(sample) }),
);

function folded(events) {
  const proposals = new Map();
  for (const event of [made, ...events]) foldProposal(proposals, { ...event, id: 'p', at: 0 });
  return proposals;
}

const approval = { type: 'proposal.approved', via: 'test' };

test('rule 3: without a person, nothing comes into force and nothing leaves it', () => {
  fc.assert(
    fc.property(fc.array(automatic), (events) => {
      expect(inForce(folded(events))).toHaveLength(0);
      expect(inForce(folded([approval, ...events]))).toHaveLength(1);
    }),
    RUNS,
  );
});

test('a verdict depends on the first sessions alone, however often it is looked at', () => {
  fc.assert(
    fc.property(fc.uniqueArray(sample, { selector: ({ session }) => session, minLength: 6 }), (samples) => {
      const looks = samples.map((_, index) => ({
        type: 'proposal.tested',
        samples: samples.slice(0, index + 1),
      }));
      const hits = samples.slice(0, 6).filter(({ hit }) => hit).length;
      const verdict = hits >= 4 ? 'corroborated' : 'falsified';
      const again = [{ type: 'proposal.reverted', via: 'test' }, approval, looks.at(-1)];
      for (const events of [looks, looks.slice(-1), [...looks, ...again]])
        expect(folded([approval, ...events]).get('p').value.claim).toBe(verdict);
    }),
    RUNS,
  );
});
