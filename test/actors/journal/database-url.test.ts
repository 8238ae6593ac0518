import { createRequire } from 'node:module';
import { afterEach, describe, expect, it } from 'vitest';
import { databaseUrlOf } from '../../../actors/journal/database-url.ts';
import { parseSettings } from '../../../machines/settings/settings.ts';
import { storeFor } from './fixture.ts';

afterEach(() => {
  process.env.STEERSMAN_DATABASE_URL = '';
  databaseUrlOf();
});

describe('the connection string', () => {
  it('is taken out of the environment, is found again, and yields to the setting', () => {
    process.env.STEERSMAN_DATABASE_URL = 'postgres:///from-environment\r\n';
    expect(databaseUrlOf({ databaseUrl: 'postgres:///from-setting' })).toBe('postgres:///from-setting');
    expect(process.env).not.toHaveProperty('STEERSMAN_DATABASE_URL');
    expect(databaseUrlOf()).toBe('postgres:///from-environment');
  });

  it('means SQLite when the variable is empty', () => {
    process.env.STEERSMAN_DATABASE_URL = '';
    expect(storeFor().isRemote).toBe(false);
  });

  it('costs no load of the driver until the database is used', async () => {
    await storeFor().sessions();
    storeFor({ databaseUrl: 'postgres:///unused' });
    const loaded = Object.keys(createRequire(import.meta.url).cache);
    expect(
      ['libsql', 'pg'].filter((name) => loaded.some((path) => path.includes(`node_modules/${name}/`))),
    ).toEqual(['libsql']);
  });

  it('is not quoted when it is refused', async () => {
    const databaseUrl = 'host=127.0.0.1 pwd hunter2';
    const refusal = /^(?!.*hunter2).*a URL of the form postgres:/s;
    expect(() => parseSettings({ databaseUrl })).toThrow(refusal);
    process.env.STEERSMAN_DATABASE_URL = databaseUrl;
    await expect(storeFor().sessions()).rejects.toThrow(refusal);
  });

  it('names one outbox for a database, whatever the account', () => {
    const outbox = (databaseUrl) => storeFor({ stateDir: '/unused', databaseUrl }).outboxFile;
    expect(outbox('postgres://a:b@127.0.0.1/one')).toBe(
      outbox('postgresql://c:d@127.0.0.1/one?sslmode=verify-full'),
    );
    expect(outbox('postgres://a:b@127.0.0.1/one')).not.toBe(outbox('postgres://a:b@127.0.0.1/two'));
  });
});
