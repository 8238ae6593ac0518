import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { chain, EMPTY_HEAD } from '../../../../actors/journal/chain.ts';
import { exportChain } from '../../../../actors/journal/transfer/export.ts';
import { importChains } from '../../../../actors/journal/transfer/import.ts';
import { defineCharts } from '../../../../actors/supervisor/supervisor.ts';
import { openAgent } from '../../fixture.ts';
import { appending, eventsOf, promptsOf, storeFor } from '../fixture.ts';

const charts = defineCharts();

async function linesOf(store, id = 'one') {
  let text = '';
  for await (const piece of exportChain(store, await store.session(id))) text += piece;
  return text.split('\n').slice(0, -1);
}

async function importInto(store, lines) {
  const results = [];
  for await (const result of importChains(store, lines, { charts })) results.push(result);
  return results;
}

async function recorded(texts = ['a', 'b'], id = 'one') {
  const { session, steersman } = await openAgent({ id, settings: {} });
  for (const text of texts) await session.userPrompted(text);
  return { session, store: steersman.store, lines: await linesOf(steersman.store, id) };
}

/** A well-linked chain of any events. */
function forged(events) {
  const entries = chain('one', EMPTY_HEAD, events);
  const { seq, hash } = entries.at(-1);
  const header = { format: 'steersman-journal', version: 1, id: 'one', head: { seq, hash }, updatedAt: 1 };
  return [header, ...entries.map(({ seq, hash, body }) => ({ seq, hash, event: JSON.parse(body) }))].map(
    (line) => JSON.stringify(line),
  );
}

describe('import', () => {
  it('gives the same entries and summary as were exported, whatever the text', async () => {
    const texts = [
      '\u2028\u009b\0\ud800"\\\n',
      ...fc.sample(fc.string({ unit: 'binary' }), { seed: 2027, numRuns: 50 }),
    ];
    const { store, lines } = await recorded(texts);
    const target = storeFor();
    expect(await importInto(target, lines)).toEqual([{ id: 'one', added: texts.length + 1 }]);
    expect(await target.entries('one', 0, 99)).toEqual(await store.entries('one', 0, 99));
    expect(await target.session('one')).toEqual(await store.session('one'));
    expect(lines.join('')).not.toMatch(/[\u2028\u009b]/);
  });

  it('leaves alone what it has, continues what it has the start of, and refuses another history', async () => {
    const { session, store, lines } = await recorded();
    await session.userPrompted('c');
    const target = storeFor();
    const added = [];
    for (const input of [lines, lines, await linesOf(store), lines])
      added.push((await importInto(target, input))[0].added);
    expect(added).toEqual([3, 0, 1, 0]);
    const other = await recorded(['x', 'y', 'z', 'w']);
    expect(await importInto(target, other.lines)).toMatchObject([
      { problem: expect.stringContaining('another journal') },
    ]);
    expect(await promptsOf(target)).toEqual(['a', 'b', 'c']);
  });

  it.each([
    [
      'a changed entry',
      (lines) => lines.with(2, lines[2].replace('"a"', '"A"')),
      'line 3 holds entry 2, which does not match',
    ],
    ['a missing entry', (lines) => lines.toSpliced(2, 1), 'where entry 2 was expected'],
    ['a repeated entry', (lines) => [...lines, lines[3]], 'where entry 4 was expected'],
    ['a missing end', (lines) => lines.slice(0, -1), 'it has 2 entries, and its header says 3'],
    ['a torn end', (lines) => lines.with(3, lines[3].slice(0, 40)), 'line 4 is not a whole entry'],
    ['another id', (lines) => lines.with(0, lines[0].replace('"one"', '"uno"')), 'does not match its hash'],
  ])('stores none of a session with %s, and the others whole', async (_, spoil, cause) => {
    const target = storeFor();
    const input = [...spoil((await recorded()).lines), ...(await recorded(['z'], 'two')).lines];
    expect(await importInto(target, input)).toMatchObject([
      { added: 0, problem: expect.stringContaining(cause) },
      { id: 'two', added: 2 },
    ]);
    expect(await target.sessions()).toMatchObject([{ id: 'two' }]);
  });

  it('lets no change of one character through to the entries', async () => {
    const { store, lines } = await recorded();
    const [text, events] = [lines.join('\n'), await eventsOf(store)];
    const property = fc.asyncProperty(
      fc.nat(text.length - 1),
      fc.string({ maxLength: 1 }),
      async (at, character) => {
        const target = storeFor();
        await importInto(target, (text.slice(0, at) + character + text.slice(at + 1)).split('\n')).catch(
          () => {},
        );
        for (const { id } of await target.sessions()) expect(await eventsOf(target, id)).toEqual(events);
      },
    );
    await fc.assert(property, { seed: 2027, numRuns: 200 });
  });

  it('refuses a sound chain that is no session', async () => {
    const [started] = await eventsOf((await recorded()).store);
    for (const events of [
      [{ type: 'user.prompted', at: 1 }],
      [started, { at: 1 }],
      [started, started],
      [started, { type: 'call.judged', at: 1, call: null }],
    ]) {
      const problem = `entry ${events.length} is no event of a session`;
      expect(await importInto(storeFor(), forged(events))).toEqual([{ id: 'one', added: 0, problem }]);
    }
  });

  it('refuses a newer format, and what is no export', async () => {
    const [header] = (await recorded()).lines;
    for (const [lines, cause] of [
      [[header.replace('"version":1', '"version":2')], 'Upgrade Steersman'],
      [['', '{"id":"run"}'], 'Line 2 is not the start'],
      [[''], 'empty'],
    ])
      await expect(importInto(storeFor(), lines)).rejects.toThrow(cause);
  });

  it('carries a ledger of proposals as it is', async () => {
    const [source, target] = [storeFor(), storeFor()];
    await source.append(...appending('proposals:p', ['a']));
    await importInto(target, await linesOf(source, 'proposals:p'));
    expect(await target.session('proposals:p')).toEqual(await source.session('proposals:p'));
  });
});
