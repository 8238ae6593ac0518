import { describe, expect, test } from 'vitest';
import { makePlace } from '../../harness/place.ts';
import { corroboratedByNoise, NOISE, plantedGate, plantedVariant } from './simulations.ts';

describe('in seeded simulation', () => {
  test('the bandit finds the planted best variant of each kind of claim', async () => {
    const { shares } = await plantedVariant(makePlace().stateDir, 1, 320);
    for (const share of shares) expect(share).toBeGreaterThan(0.7);
  });

  test.each([1, 2])('mining finds the planted useless gate, and no decoy (seed %i)', async (seed) => {
    expect(await plantedGate(makePlace().stateDir, seed)).toEqual([
      'milestone-only useless',
      'stricter busy',
    ]);
  });

  test('noise corroborates at most 5% of meta-claims, though they are looked at after every session', () => {
    const shares = Object.keys(NOISE).map((kind, seed) => corroboratedByNoise(kind, seed, 60));
    expect(shares.reduce((all, share) => all + share) / shares.length).toBeLessThanOrEqual(0.05);
  });
});
