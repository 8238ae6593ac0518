import { describe, expect, it } from 'vitest';
import { restates } from '../../../machines/falsification/similarity.ts';

describe('two causes', () => {
  it.each([
    ['The cache is stale', 'the   CACHE is stale!'],
    ['The cache is stale', 'I think the problem is probably an outdated cache'],
    ['the parser drops trailing commas', 'Trailing commas are dropped by the parser'],
    ['the loop skips the last element', 'the last element is omitted in the loop'],
    ["the token isn't refreshed", 'the token is never refreshed'],
    ['off-by-one error in the loop bound', 'the loop bound has an off by one error again'],
    ['缓存已经过期', '缓存已经过期了'],
  ])('are the same: "%s" and "%s"', (first, second) => {
    expect([restates(first, second), restates(second, first)]).toEqual([true, true]);
  });

  it.each([
    ['the parser drops trailing commas', 'the parser drops trailing newlines'],
    [
      'the loop in sum() skips the first element of the price array',
      'the loop in sum() skips the last element of the price array',
    ],
    ['the config is loaded', 'the config is not loaded'],
    [
      'the server listens on port 3000 in the test setup',
      'the server listens on port 8080 in the test setup',
    ],
    ['rounding is wrong', 'rounding is wrong since floor moves negative cents away from zero'],
    ['cause A', 'cause B'],
    ['缓存已经过期', '数据库连接失败'],
  ])('differ: "%s" and "%s"', (first, second) => {
    expect([restates(first, second), restates(second, first)]).toEqual([false, false]);
  });
});
