import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { openAgent } from '../../actors/fixture.ts';
import { steersman } from '../../harness/harness.ts';
import { editJournal, makePlace } from '../../harness/place.ts';
import { PASSWORD } from '../../harness/postgres.ts';
import { describeWithPostgres } from '../../harness/with-postgres.ts';

async function twoSessions() {
  const place = makePlace();
  for (const id of ['run-alpha', 'run-beta']) {
    const agent = await openAgent({ place, id });
    await agent.claim('add subtracts');
    await agent.steersman.close();
  }
  return place;
}

describe('export and import', () => {
  it('read a file the same with a byte-order mark, CRLF and blank lines', async () => {
    const { stdout } = await steersman(await twoSessions(), ['export', 'last']);
    const target = makePlace();
    writeFileSync(join(target.workspace, 'saved.jsonl'), `\ufeff${stdout.replaceAll('\n', '\r\n\r\n')}`);
    expect(await steersman(target, ['import', 'saved.jsonl'])).toMatchObject({ exitCode: 0, stderr: '' });
    expect((await steersman(target, ['export'])).stdout).toBe(stdout);
  });

  it('exit with 1 for a damaged session and with 2 for bad input', async () => {
    const [source, target] = [await twoSessions(), makePlace()];
    const input = (await steersman(source, ['export', 'last'])).stdout.replace('subtracts', 'divides');
    expect(await steersman(target, ['import'], { input })).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('does not match its hash'),
    });
    for (const [file, cause] of [
      ['add.js', 'not the start of'],
      ['missing', 'ENOENT'],
      ['.', 'EISDIR'],
    ])
      expect(await steersman(target, ['import', file])).toMatchObject({
        exitCode: 2,
        stderr: expect.stringContaining(cause),
      });
    expect(existsSync(target.stateDir)).toBe(false);

    editJournal(source, "DELETE FROM entries WHERE session = 'run-alpha' AND seq = 2");
    const { exitCode, stdout } = await steersman(source, ['export', '--jsonl', 'all.jsonl', '--json']);
    expect([exitCode, JSON.parse(stdout).ids]).toEqual([1, ['run-beta']]);
  });
});

describe('remove', () => {
  it('takes one whole session, and leaves a record', async () => {
    const place = await twoSessions();
    const run = (...args) => steersman(place, args);
    const [{ head }] = JSON.parse((await run('verify', 'run-alpha', '--json')).stdout);
    expect(await run('remove', 'run-a')).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('--force'),
    });
    expect((await run('remove', 'run-a', '--force')).exitCode).toBe(0);
    expect(JSON.parse((await run('removals', '--json')).stdout)).toMatchObject([
      { id: 'run-alpha', head: { hash: head } },
    ]);
    expect(JSON.parse((await run('verify', '--json')).stdout)).toMatchObject([{ id: 'run-beta', ok: true }]);
  });
});

describeWithPostgres('the command line on PostgreSQL', (postgres) => {
  it('moves sessions from SQLite and back, byte for byte, and takes decisions', async () => {
    const [source, machine, target] = [await twoSessions(), makePlace(), makePlace()];
    const env = { STEERSMAN_DATABASE_URL: await postgres.database(), STEERSMAN_HOME: machine.stateDir };
    const onFleet = (...args) => steersman(machine, args, { env });
    const file = join(source.root, 'all.jsonl');
    await steersman(source, ['export', '--jsonl', file]);
    expect(statSync(file).mode & 0o777).toBe(0o600);
    expect(await onFleet('import', file)).toMatchObject({ exitCode: 0, stderr: '' });
    expect((await onFleet('status', 'last', '--json')).stdout).toBe(
      (await steersman(source, ['status', 'last', '--json'])).stdout,
    );

    await steersman(target, ['import'], { input: (await onFleet('export')).stdout });
    expect(`${(await steersman(target, ['export'])).stdout}\n`).toBe(readFileSync(file, 'utf8'));

    expect((await onFleet('disarm', 'last')).exitCode).toBe(0);
    expect((await onFleet('export', 'last', '--html', 'page.html')).exitCode).toBe(0);
    expect(machine.text('page.html')).toContain('loop.disarmed');
    expect(machine.text('page.html')).not.toContain(PASSWORD);
  });

  it('exits with 2 while the database is down, and quotes no secret', async () => {
    const place = makePlace();
    const env = { STEERSMAN_DATABASE_URL: await postgres.database(), STEERSMAN_HOME: place.stateDir };
    await postgres.stop();
    expect(await steersman(place, ['sessions'], { env })).toMatchObject({
      exitCode: 2,
      stderr: 'steersman: Cannot use the PostgreSQL database: connect failed with ECONNREFUSED.',
    });
  });
});
