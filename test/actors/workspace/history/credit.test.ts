import { expect, it } from 'vitest';
import { creditedTo } from '../../../../actors/workspace/history/credit.ts';

const existing = { kind: 'file', id: '', permissions: 0o644 };

it.each([
  ['npm test', 'src/a.js', false],
  ['npx vitest run test/format.test.js --format json 2>&1', 'test/format.test.js', false],
  ['sed -i s/a/b/ src/a.js && npm test', 'src/a.js', true],
  ['sed -i s/a/b/ src/data.js && npm test', 'src/a.js', false],
  ['sed -i s/a/b/ src/*.js && npm test', 'src/a.js', true],
  ['sed -i s/a/b/ src/*.js && npm test', 'notes.md', false],
  ['rm -r old/ && npm test', 'old/deep/a.js', true],
  ['npm install left-pad', 'package-lock.json', true],
  ['npm install left-pad', 'src/a.js', false],
  ['npm run format', 'src/a.js', true],
  ['git -C lib checkout main', 'lib/a.js', true],
])('a long `%s` is credited with a change to %s: %s', (command, path, expected) => {
  expect(creditedTo({ command, ms: 5000, named: [] })({ path, before: existing })).toBe(expected);
});

it('credits a brief command with everything, unless it waits', () => {
  const credited = (command) => creditedTo({ command, ms: 300, named: [] })({ path: 'a.js' });
  expect([credited('make'), credited('sleep 0.2; touch b')]).toEqual([true, false]);
});
