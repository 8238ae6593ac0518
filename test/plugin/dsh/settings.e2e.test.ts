import { expect, test } from 'vitest';
import { runHarness } from '../../harness/harness.ts';
import { write } from '../../harness/model.ts';
import { journalOf } from '../../harness/place.ts';
import { makeUser } from '../../hosts/user.ts';

test("dsh reads the user's file, and a project's once it is trusted", async () => {
  const user = makeUser();
  user.configure({ backstopRounds: 4 });
  user.put('.steersman.yaml', 'mode: strict\ngateRegistry: [{ id: test, command: node check.js }]\n');

  expect((await runHarness(user, { script: [] })).stderr).toContain('.steersman.yaml is not trusted');
  expect((await journalOf(user)).events[0].session.settings).toMatchObject({
    backstopRounds: 4,
    mode: 'adaptive',
    gateRegistry: [],
  });

  await user.steersman(['trust'], { reject: true });
  expect((await runHarness(user, { script: [write('new.js', '')] })).results[0]).toContain(
    'No claim is open',
  );
});

test('a faulty user file stops the load, with its line and key', async () => {
  const user = makeUser();
  user.configure({ modee: 'strict' });
  const { exitCode, stderr } = await runHarness(user, { script: [] });
  expect(exitCode).not.toBe(0);
  expect(stderr).toContain('config.json:1: modee: unknown key');
});
