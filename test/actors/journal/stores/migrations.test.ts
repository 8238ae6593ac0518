import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { PostgresConnection } from '../../../../actors/journal/stores/postgres-connection.ts';
import { SqliteFile } from '../../../../actors/journal/stores/sqlite-file.ts';
import { makePlace } from '../../../harness/place.ts';
import { describeWithPostgres } from '../../../harness/with-postgres.ts';

const FIRST = "CREATE TABLE notes (text TEXT); INSERT INTO notes VALUES ('kept')";
const SECOND = "ALTER TABLE notes ADD COLUMN author TEXT DEFAULT 'nobody'";

describe('migrations of SQLite', () =>
  migrations(async () => {
    const path = join(makePlace({}).stateDir, 'notes.db');
    return async (steps) => {
      const file = new SqliteFile(path, steps);
      onTestFinished(() => file.close());
      return file.transaction(() => file.all('SELECT * FROM notes'));
    };
  }));

describeWithPostgres('migrations of PostgreSQL', (postgres) =>
  migrations(async () => {
    const url = await postgres.database();
    return (steps) => {
      const connection = new PostgresConnection(url, steps);
      onTestFinished(() => connection.close());
      return connection.query('SELECT * FROM notes', []);
    };
  }),
);

/** `create` gives a function that opens one database as a release with these migrations, and reads it. */
function migrations(create) {
  it('runs each once, however many open the store, and keeps the data', async () => {
    const read = await create();
    const crowd = (steps) => Promise.all(Array.from({ length: 8 }, () => read(steps)));
    expect(await crowd([FIRST])).toEqual(Array(8).fill([{ text: 'kept' }]));
    expect(await crowd([FIRST, SECOND])).toEqual(Array(8).fill([{ text: 'kept', author: 'nobody' }]));
    await expect(read([FIRST])).rejects.toThrow('it has format 2, and this release reads up to 1');
  });

  it('leaves the store as it was when one fails', async () => {
    const read = await create();
    await read([FIRST]);
    await expect(read([FIRST, SECOND, 'DROP TABLE missing'])).rejects.toThrow('missing');
    expect(await read([FIRST])).toEqual([{ text: 'kept' }]);
  });
}
