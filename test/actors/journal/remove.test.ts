import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { findSession } from '../../../actors/journal/find-session.ts';
import { removeSession } from '../../../actors/journal/remove.ts';
import { ROOT } from '../../harness/install.ts';
import { openAgent } from '../fixture.ts';
import { appending, storeFor } from './fixture.ts';

function sourcesWith(pattern: RegExp) {
  return ['actors', 'inspector', 'machines', 'plugin']
    .flatMap((folder) =>
      readdirSync(join(ROOT, folder), { recursive: true }).map((name) => join(folder, name)),
    )
    .filter((path) => /\.tsx?$/.test(path) && pattern.test(readFileSync(join(ROOT, path), 'utf8')))
    .sort();
}

describe('removing a session', () => {
  it('says afterwards who did it', async () => {
    const store = storeFor();
    await store.append(...appending('old', ['a']));
    const { by } = await removeSession(store, await store.session('old'));
    await expect(findSession(store, 'old')).rejects.toThrow(`Session old was removed by ${by} at`);
  });

  it('needs force for one that may be running, which then goes on unrecorded and says so', async () => {
    const { session, steersman, warnings, bash } = await openAgent({ settings: {} });
    const { store } = steersman;
    await expect(removeSession(store, await store.session('one'))).rejects.toThrow('--force');
    await removeSession(store, await store.session('one'), { force: true });
    expect((await bash('ls')).decision).toBe('allow');
    await session.close();
    expect(warnings).toEqual([expect.stringContaining('has been removed')]);
    expect([await store.sessions(), await store.entries('one', 0, 9)]).toEqual([[], []]);
  });

  it('is refused for a ledger of proposals', async () => {
    const store = storeFor();
    await store.append(...appending('proposals:p', ['a']));
    await expect(removeSession(store, await store.session('proposals:p'), { force: true })).rejects.toThrow(
      'cannot be removed',
    );
  });

  it("is the only way to change an entry, and only a person's command leads to it", () => {
    expect(sourcesWith(/(UPDATE|REPLACE INTO|TRUNCATE|DROP TABLE) \S*entries/)).toEqual([]);
    expect(sourcesWith(/DELETE FROM (\$|\S*entries)/)).toEqual([
      'actors/journal/stores/postgres.ts',
      'actors/journal/stores/sqlite.ts',
    ]);
    expect(sourcesWith(/store\??\.remove\(/i)).toEqual(['actors/journal/remove.ts']);
    expect(sourcesWith(/removeSession/)).toEqual([
      'actors/journal/remove.ts',
      'plugin/cli/commands/remove.ts',
    ]);
  });
});
