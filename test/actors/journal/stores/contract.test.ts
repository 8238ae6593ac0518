import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { EMPTY_HEAD } from '../../../../actors/journal/chain.ts';
import { DamagedJournal } from '../../../../actors/journal/read.ts';
import { editJournal, makePlace } from '../../../harness/place.ts';
import { sql } from '../../../harness/postgres.ts';
import { describeWithPostgres } from '../../../harness/with-postgres.ts';
import { appending, promptsOf, storeFor } from '../fixture.ts';

describe('the SQLite store', () =>
  contract(async () => {
    const place = makePlace({});
    return {
      open: () => storeFor(place),
      tamper: (text) => editJournal(place, text.replaceAll('steersman_', '')),
      newerFormat: 'PRAGMA user_version = 99',
    };
  }));

describeWithPostgres('the PostgreSQL store', (postgres) =>
  contract(async () => {
    const databaseUrl = await postgres.database();
    return {
      open: () => storeFor({ databaseUrl }),
      tamper: (text) => sql(databaseUrl, text),
      newerFormat: 'INSERT INTO steersman_format VALUES (99)',
    };
  }),
);

/** What every store must do. `create` gives an empty one, and the means to open it more than once. */
function contract(create) {
  const fresh = async () => (await create()).open();
  const ids = async (found) => (await found).map(({ id }) => id);

  it('starts empty', async () => {
    const store = await fresh();
    expect([await store.session('one'), await store.snapshot('one', 'v', 9)]).toEqual([undefined, undefined]);
    const lists = [
      store.sessions(),
      store.entries('one', 0, 9),
      store.receipts('one', 0),
      store.tallies(),
      store.removals(),
    ];
    expect(await Promise.all(lists)).toEqual([[], [], [], [], []]);
  });

  it('gives back what was appended, to another connection too', async () => {
    const { open } = await create();
    const [record, after, entries] = appending('one', ['a', 'b', 'c'], {
      updatedAt: 1_800_000_000_123,
      parent: 'up',
    });
    expect(await open().append(record, after, entries)).toBe(true);
    const store = open();
    expect(await store.session('one')).toEqual(record);
    expect(await store.entries('one', 0, 9)).toEqual(entries);
    expect(await store.entries('one', 1, 1)).toEqual([entries[1]]);
    expect(await store.entries('one', Number.MAX_SAFE_INTEGER, 1)).toEqual([]);
  });

  it('keeps any text byte for byte', async () => {
    const store = await fresh();
    const awkward = fc.constantFrom(
      '\0',
      '\ud800',
      'NULL',
      '{a,"b"}',
      "'); DROP TABLE entries; --",
      '$1',
      '\\',
      '😀',
    );
    let count = 0;
    const property = fc.asyncProperty(
      fc.array(fc.oneof(awkward, fc.string({ unit: 'binary' })), { minLength: 1 }),
      async (texts) => {
        const id = `it's "${++count}" 100% é`;
        await store.append(...appending(id, texts));
        expect(await promptsOf(store, id)).toEqual(texts);
      },
    );
    await fc.assert(property, { seed: 2027, numRuns: 40 });
  });

  it('refuses an append whose head has moved, and stores none of it', async () => {
    const store = await fresh();
    const first = appending('one', ['a']);
    await store.append(...first);
    expect(await store.append(...appending('one', ['x', 'y']))).toBe(false);
    expect(await store.append(...appending('one', ['b'], { after: first[0].head }))).toBe(true);
    expect(
      await store.append(...appending('one', ['x', 'y'], { after: first[0].head, tally: { n: 1 } })),
    ).toBe(false);
    expect([await promptsOf(store), await store.tallies()]).toEqual([['a', 'b'], []]);
  });

  it('stores a retried append once, even after later ones', async () => {
    const store = await fresh();
    const first = appending('one', ['a'], { receipt: 'r1' });
    const second = appending('one', ['b'], { after: first[0].head });
    for (const append of [first, first, second, first, second])
      expect(await store.append(...append)).toBe(true);
    expect(await promptsOf(store)).toEqual(['a', 'b']);
    expect([await store.receipts('one', 0), await store.receipts('one', 1)]).toEqual([['r1'], []]);
  });

  it("does not take another writer's equal entry for a retry", async () => {
    const store = await fresh();
    await store.append(...appending('one', ['a'], { receipt: 'mine' }));
    expect(await store.append(...appending('one', ['a'], { receipt: 'theirs' }))).toBe(false);
  });

  it('lets one of many racing writers win each position', async () => {
    const { open } = await create();
    const stores = Array.from({ length: 8 }, open);
    const winners = [];
    for (let round = 0; round < 10; round++) {
      const after = round === 0 ? EMPTY_HEAD : (await stores[0].session('one')).head;
      const won = await Promise.all(
        stores.map((store, writer) => store.append(...appending('one', [`${writer}`], { after }))),
      );
      winners.push(...won.flatMap((isWinner, writer) => (isWinner ? [`${writer}`] : [])));
    }
    expect(winners).toHaveLength(10);
    expect(await promptsOf(stores[0])).toEqual(winners);
  });

  it('never overwrites an entry that lies beyond the head', async () => {
    const { open, tamper } = await create();
    const store = open();
    const first = appending('one', ['a']);
    await store.append(...first);
    await tamper("INSERT INTO steersman_entries VALUES ('one', 3, 'h', '{}', NULL)");
    await expect(store.append(...appending('one', ['b', 'c'], { after: first[0].head }))).rejects.toThrow(
      DamagedJournal,
    );
    expect((await store.session('one')).head).toEqual(first[0].head);
    expect((await store.entries('one', 0, 9)).map(({ seq }) => seq)).toEqual([1, 3]);
    expect(await store.append(...appending('two', ['a']))).toBe(true);
  });

  it('lists sessions by activity and literal prefix, with ledgers apart', async () => {
    const store = await fresh();
    for (const [updatedAt, id] of ['run-a', 'Run-b', 'run_c', 'proposals:p'].entries())
      await store.append(...appending(id, ['a'], { updatedAt }));
    expect(await ids(store.sessions())).toEqual(['run_c', 'Run-b', 'run-a']);
    expect(await ids(store.sessions({ limit: 1 }))).toEqual(['run_c']);
    expect(await ids(store.sessions({ prefix: 'run_' }))).toEqual(['run_c']);
    for (const prefix of ['%', 'prop']) expect(await store.sessions({ prefix })).toEqual([]);
    expect(await ids(store.sessions({ prefix: 'proposals:' }))).toEqual(['proposals:p']);
  });

  it('keeps a tally apart, until an append brings another', async () => {
    const store = await fresh();
    const first = appending('one', ['a'], { tally: { n: 1 } });
    const second = appending('one', ['b'], { after: first[0].head, updatedAt: 3 });
    for (const append of [
      first,
      second,
      appending('two', ['a'], { tally: { n: 2 }, workspace: '/other', updatedAt: 2 }),
    ])
      await store.append(...append);
    expect(await store.session('two')).not.toHaveProperty('tally');
    expect(await store.tallies()).toEqual([
      { id: 'one', workspace: '/project', tally: { n: 1 } },
      { id: 'two', workspace: '/other', tally: { n: 2 } },
    ]);
    await store.append(...appending('one', ['c'], { after: second[0].head, tally: { n: 3 }, updatedAt: 4 }));
    expect(await store.tallies({ limit: 1 })).toMatchObject([{ tally: { n: 3 } }]);
    expect(await ids(store.tallies({ workspace: '/other' }))).toEqual(['two']);
  });

  it('lets no unreadable summary or tally hide the others', async () => {
    const { open, tamper } = await create();
    const store = open();
    for (const id of ['one', 'two']) await store.append(...appending(id, ['a'], { tally: {} }));
    await tamper(
      "UPDATE steersman_sessions SET summary = '{' WHERE id = 'one'; UPDATE steersman_tallies SET tally = '{' WHERE session = 'one'",
    );
    expect(await store.sessions()).toMatchObject([{ state: 'damaged' }, { state: 'off' }]);
    expect(await ids(store.tallies())).toEqual(['two']);
  });

  it('keeps the latest snapshot of each span, by version', async () => {
    const store = await fresh();
    await store.append(...appending('one', ['a']));
    const snapshot = (seq, version = 'v1') => ({
      seq,
      version,
      checksum: `sum ${seq}`,
      state: `state ${seq}`,
    });
    for (const seq of [100, 400, 400, 600]) await store.saveSnapshot('one', snapshot(seq));
    const at = (upTo, version = 'v1') => store.snapshot('one', version, upTo);
    expect(await Promise.all([at(399), at(599), at(600), at(600, 'v2')])).toEqual([
      undefined,
      snapshot(400),
      snapshot(600),
      undefined,
    ]);
    await store.saveSnapshot('one', snapshot(600, 'v2'));
    expect(await at(600, 'v2')).toEqual(snapshot(600, 'v2'));
  });

  it('removes a whole session and nothing else, and leaves a record', async () => {
    const store = await fresh();
    const snapshot = { seq: 2, version: 'v', checksum: '', state: '' };
    for (const id of ['one', 'two']) {
      await store.append(...appending(id, ['a', 'b'], { tally: {} }));
      await store.saveSnapshot(id, snapshot);
    }
    const { head } = await store.session('one');
    const removal = { id: 'one', head, removedAt: 1_800_000_000_000, by: 'ada@desk' };
    expect(await store.remove({ ...removal, head: appending('one', ['a'])[0].head })).toBe(false);
    expect([await promptsOf(store), await store.removals()]).toEqual([['a', 'b'], []]);

    expect(await store.remove(removal)).toBe(true);
    await store.saveSnapshot('one', snapshot);
    expect(await store.append(...appending('one', ['late'], { after: head }))).toBe(false);
    expect(await store.removals()).toEqual([removal]);
    expect([await store.entries('one', 0, 9), await store.snapshot('one', 'v', 9)]).toEqual([[], undefined]);
    expect([await ids(store.sessions()), await ids(store.tallies())]).toEqual([['two'], ['two']]);
    expect([await promptsOf(store, 'two'), await store.snapshot('two', 'v', 9)]).toEqual([
      ['a', 'b'],
      snapshot,
    ]);
  });

  it('refuses a store of a newer format', async () => {
    const { open, tamper, newerFormat } = await create();
    await open().append(...appending('one', ['a']));
    await tamper(newerFormat);
    const store = open();
    for (const use of [() => store.sessions(), () => store.append(...appending('two', ['a']))])
      await expect(use()).rejects.toThrow(
        /has format 99, and this release reads up to \d+\. Upgrade Steersman/,
      );
  });
}
