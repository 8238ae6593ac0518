import { decideProposal, reviewProposals } from '../../../actors/learning/proposals.ts';
import {
  decisionEvents,
  foldProposal,
  inForce,
  review,
} from '../../../machines/learning/proposals/ledger.ts';
import { seeded } from '../../../machines/learning/session/bandit.ts';
import { emptyGate, emptyTally } from '../../../machines/learning/tally/tally.ts';
import { parseSettings } from '../../../machines/settings/settings.ts';
import { simulatedWorld } from './world.ts';

const TEST = { id: 'test', command: 'npm test' };

/** Each kind of claim has its own best variant, which recovers in 75% of inquiries where the others do in 40%. */
const PLANTED = [
  { kind: 'state', cause: 'a stale cache', best: 'three-discriminating' },
  { kind: 'timing', cause: 'a missing await', best: 'two-cheapest' },
];

/** For each kind, the share of the last quarter of its sessions in which the bandit chose the planted variant. */
export async function plantedVariant(stateDir: string, seed: number, sessions = 400) {
  const random = seeded(seed);
  const world = simulatedWorld(stateDir, { settings: { mode: 'strict', gateRegistry: [TEST] } });
  await world.repeat(30, (agent) => agent.struggle('a wrong sum', () => random() < 0.4));
  const { proposals } = await reviewProposals(world.store);
  await decideProposal(
    world.store,
    proposals.find(({ change }) => change.kind === 'bandit').id,
    'approve',
    'simulation',
  );

  const choices = PLANTED.map(() => []);
  for (let index = 0; index < sessions; index++) {
    const { cause, best } = PLANTED[index % 2];
    const recovers = (variant) => random() < (variant === best ? 0.75 : 0.4);
    const chosen = await world.play((agent) => agent.struggle(cause, recovers), { id: `${seed}-${index}` });
    choices[index % 2].push(chosen === best);
  }
  const after = (await reviewProposals(world.store)).proposals.find(({ change }) => change.kind === 'bandit');
  await world.steersman.close();
  const shares = choices.map((all) => all.slice(-sessions / 8).filter(Boolean).length / (sessions / 8));
  return { shares, status: after.prediction.status };
}

/** The gates that mining would make milestone-only, among one that is costly and useless and three decoys. */
export async function plantedGate(stateDir: string, seed: number) {
  const random = seeded(seed);
  const gates = [
    { id: 'useless', fails: 0, ms: 40_000 },
    { id: 'cheap', fails: 0, ms: 200 },
    { id: 'costly-but-useful', fails: 0.08, ms: 40_000 },
    { id: 'busy', fails: 0.4, ms: 5000 },
  ];
  const gateRegistry = gates.map(({ id }) => ({ id, command: `make ${id}` }));
  const world = simulatedWorld(stateDir, { settings: { gateRegistry } });
  await world.repeat(40, async (agent) => {
    for (let round = 0; round < 3; round++)
      for (const { id, fails, ms } of gates) await agent.gate(id, random() >= fails, ms * (0.5 + random()));
  });
  const { proposals } = await reviewProposals(world.store);
  await world.steersman.close();
  return proposals.map(({ change }) => `${change.kind} ${'gate' in change && change.gate.id}`).sort();
}

const BLANK = emptyTally({ id: '', host: '', workspace: '', settings: parseSettings() });
const ran = (change) => [{ ...emptyGate(TEST, true), passed: 1, ...change }];

/**
 * Worlds in which approving changes nothing. Each gives a session's tally, from a coin with a given bias. Where the
 * test is against a fixed share, the coin has exactly that bias, which is the worst case.
 */
export const NOISE = {
  'add-gate': (coin, approved) => ({
    checks: [{ command: 'npm test', runs: 1, failed: 0 }],
    gates: approved ? ran({ ...approved.change.gate, failedAtStop: coin(0.02) }) : [],
  }),
  stricter: (coin) => ({ gates: ran({ failed: 1, failedWhenDue: coin(0.15) }) }),
  'milestone-only': (coin) => ({
    gates: ran({ passed: 5, streak: 5, timed: 5, ms: 50_000, failedAtStop: !coin(0.9) }),
  }),
  bandit: (coin) => ({ recovered: coin(0.5) }),
  pattern(coin, approved) {
    const falsified = coin(0.5);
    return {
      causes: [{ text: 'a stale cache', words: 'cach stal', falsified }],
      warned: approved ? { [approved.id]: falsified } : {},
    };
  },
};

/**
 * The share of meta-claims that noise corroborates. A person approves whatever mining finds, as soon as it does, and
 * looks at the result after every single session.
 */
export function corroboratedByNoise(kind: keyof typeof NOISE, seed: number, claims: number): number {
  const random = seeded(seed);
  const coin = (bias: number) => random() < bias;
  let corroborated = 0;
  for (let judged = 0; judged < claims; ) {
    const proposals = new Map();
    const sessions = [];
    const fold = (events) => events.map((event) => foldProposal(proposals, event));
    const claim = () => proposals.get(kind)?.value.claim ?? 'untested';
    while (claim() === 'open' || (claim() === 'untested' && sessions.length < 40)) {
      const [approved] = inForce(proposals);
      const tally = {
        ...BLANK,
        startedAt: sessions.length,
        proposals: approved ? [kind] : [],
        ...NOISE[kind](coin, approved),
      };
      sessions.unshift({ id: `${sessions.length}`, workspace: '/noise', tally });
      fold(review(proposals, { project: '/noise', sessions, at: 0, idOf: (change) => change.kind }));
      if (proposals.get(kind)?.value.standing === 'proposed')
        fold(decisionEvents(proposals, { id: kind, decision: 'approve', via: 'simulation', at: 0 }));
    }
    if (claim() !== 'untested') judged++;
    if (claim() === 'corroborated') corroborated++;
  }
  return corroborated / claims;
}
