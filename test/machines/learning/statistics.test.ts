import fc from 'fast-check';
import { expect, test } from 'vitest';
import { kindOfClaim } from '../../../machines/learning/kinds.ts';
import { predict } from '../../../machines/learning/proposals/prediction.ts';
import { chooseVariant } from '../../../machines/learning/session/bandit.ts';
import { VARIANT_NAMES } from '../../../machines/learning/session/variants.ts';
import { binomialTail, fisherTail, rateOf } from '../../../machines/learning/statistics.ts';

test('the tests give the chances that counting gives', () => {
  expect(binomialTail({ hits: 8, of: 10 }, 0.5)).toBeCloseTo(56 / 1024, 10);
  expect(fisherTail({ hits: 3, of: 4 }, { hits: 1, of: 4 })).toBeCloseTo(17 / 70, 10);
  expect(fisherTail({ hits: 1, of: 20 }, { hits: 10, of: 10 })).toBeCloseTo(1, 10);
  expect(rateOf({ hits: 5, of: 10 }).estimate.low).toBeCloseTo(0.2366, 4);
});

test('against earlier sessions, chance corroborates at most 5% of predictions, whatever the true rate', () => {
  fc.assert(
    fc.property(fc.integer({ min: 10, max: 60 }), fc.integer({ min: 1, max: 99 }), (of, percent) => {
      const share = percent / 100;
      let chance = 0;
      for (let hits = 0; hits <= of; hits++) {
        const likelihood = binomialTail({ hits, of }, share) - binomialTail({ hits: hits + 1, of }, share);
        const prediction = predict(100, { hits, of });
        if (prediction) chance += likelihood * binomialTail({ hits: prediction.needed, of: 100 }, share);
      }
      expect(chance).toBeLessThanOrEqual(0.05);
    }),
    { seed: 8, numRuns: 40 },
  );
});

test('nothing is predicted where there is nothing to gain', () => {
  expect(predict(100, { hits: 30, of: 30 })).toBeUndefined();
});

test('the bandit tries each approved variant alike at first, and no other', () => {
  const approved = VARIANT_NAMES.slice(1);
  const choices = Array.from({ length: 900 }, (_, seed) => chooseVariant(approved, 'logic', {}, seed));
  expect(new Set(choices)).toEqual(new Set(approved));
  for (const variant of approved)
    expect(choices.filter((choice) => choice === variant).length).toBeGreaterThan(250);
});

test.each([
  ['The CACHE is never reset', 'state'],
  ['fetchUser is not awaited, so there is a race', 'timing'],
  ['off-by-one in the loop bound', 'logic'],
  ['the installed version of lodash is too old', 'dependency'],
  ['Der Preis stimmt nicht', 'other'],
])('"%s" is a claim about %s', (cause, kind) => {
  expect(kindOfClaim(cause)).toBe(kind);
});
