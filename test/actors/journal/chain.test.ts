import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { chain, EMPTY_HEAD } from '../../../actors/journal/chain.ts';
import { verifyChain } from '../../../actors/journal/read.ts';
import { editJournal } from '../../harness/place.ts';
import { openAgent } from '../fixture.ts';

describe('the chain', () => {
  it('hashes the canonical JSON of each link', () => {
    const [{ hash }] = chain('s', EMPTY_HEAD, [{ type: 'turn.ended', at: 1 }]);
    const link = `{"event":{"at":1,"type":"turn.ended"},"prev":"${'0'.repeat(64)}","seq":1,"session":"s"}`;
    expect(hash).toBe(createHash('sha256').update(link).digest('hex'));
  });

  it('does not depend on the order of keys', () => {
    const property = fc.property(fc.dictionary(fc.string(), fc.jsonValue()), (event) => {
      const reversed = Object.fromEntries(Object.entries(event).reverse());
      expect(chain('s', EMPTY_HEAD, [reversed])).toEqual(chain('s', EMPTY_HEAD, [event]));
    });
    fc.assert(property, { seed: 2027 });
  });

  it.each([
    ['a changed entry', "UPDATE entries SET body = replace(body, 'two', 'TWO')", 3],
    ['a changed last entry', "UPDATE entries SET body = replace(body, 'three', 'THREE')", 4],
    ['a missing entry', 'DELETE FROM entries WHERE seq = 2', 2],
    ['a missing last entry', 'DELETE FROM entries WHERE seq = 4', 4],
    ['a missing journal', 'DELETE FROM entries', 1],
    ['another head', "UPDATE sessions SET hash = 'abc'", 4],
    ['a head moved back', 'UPDATE sessions SET seq = 3, hash = (SELECT hash FROM entries WHERE seq = 3)', 4],
  ])('shows %s, with its position', async (_, sql, seq) => {
    const { session, place, steersman } = await openAgent({ settings: {} });
    for (const text of ['one', 'two', 'three']) await session.userPrompted(text);
    const verify = async () => verifyChain(steersman.store, await steersman.store.session('one'));
    expect(await verify()).toBeUndefined();
    editJournal(place, sql);
    expect(await verify()).toMatchObject({ seq });
  });

  it('is readable by its owner only', async () => {
    const { stateDir } = (await openAgent()).place;
    const modes = ['', 'journal.db', 'journal.db-wal'].map(
      (name) => statSync(join(stateDir, name)).mode & 0o777,
    );
    expect(modes).toEqual([0o700, 0o600, 0o600]);
  });
});
