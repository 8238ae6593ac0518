import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { describeCall } from '../../../machines/calls/call.ts';
import { describeResult } from '../../../machines/calls/outcome.ts';
import { editsAfterCheck, isEditing, onlyChecks, touchesCode } from '../../../machines/checks/edits.ts';
import { callStatus } from '../../../machines/checks/result.ts';

const bash = (command) => describeCall({ id: '1', tool: 'bash', args: { command } }, '/project');
const checkOf = (command) => bash(command).shell.check;

describe('the check in a command', () => {
  it.each([
    ...['npm test', 'npm t', 'pnpm -r run test:unit', 'yarn jest', 'npx --no vitest run a.ts', 'node --test'],
    ...['pytest -x tests/', 'python3 -m pytest', 'python -m unittest discover', 'uv run pytest', 'tox -e py'],
    ...[
      'python manage.py test',
      'python tests/runtests.py',
      'node check.js',
      './run-tests.sh',
      'sh verify.sh',
    ],
    ...[
      'cargo test',
      'cargo nextest run',
      'go test ./...',
      'make check',
      './gradlew test',
      'bundle exec rspec',
    ],
    ...['CI=1 timeout 60 npm test', 'bin/test core', 'node add.test.js', 'dotnet test', 'mvn -q verify'],
  ])('is a test run in %s', (command) =>
    expect(checkOf(command)).toMatchObject({ kind: 'test', provesPass: true }),
  );

  it.each([
    'npx tsc --noEmit',
    'npm run lint',
    'cargo clippy',
    'go vet ./...',
    'make',
    'ruff check .',
    'mypy .',
  ])('is a static check in %s', (command) => expect(checkOf(command).kind).toBe('static'));

  it.each(['python latest.py', './deploy.sh', 'node contest.js'])('is only a script in %s', (command) =>
    expect(checkOf(command).kind).toBe('script'),
  );

  it.each([
    ...[
      'echo npm test',
      'cat test.js',
      'grep pytest README.md',
      'test -f a',
      'npm install jest',
      'npm i vitest',
    ],
    ...['pip install pytest', 'pytest --version', 'eslint --fix .', 'npm run lint:fix', 'vitest --watch'],
    ...['git commit -m "npm test"', 'npm test &', 'npm run dev', 'python -c "import test"', 'make install'],
  ])('is absent from %s', (command) => expect(checkOf(command)).toBeUndefined());

  it.each([
    ['npm test | tail', false],
    ['npm test || true', false],
    ['npm test; echo done', false],
    ['npm test && echo ok || echo bad', false],
    ['(npm test) 2>&1 | tee test.log', false],
    ['! npm test', false],
    ['npm test && echo ok', true],
    ['npm test > test.log 2>&1', true],
    ['set -o pipefail; npm test | tail', true],
    ['set -e; npm test; echo done', true],
    ['npm run build && npm test', true],
  ])('in %s, exit code 0 proves a pass: %s', (command, provesPass) =>
    expect(checkOf(command)).toEqual({ kind: 'test', command: 'npm test', provesPass }),
  );

  it('keeps its folder and environment, and nothing else of the command', () => {
    const command = 'rm -rf build; cd api && export CI=1 && DEBUG=0 pytest -x 2>&1 | tail -5';
    expect(checkOf(command).command).toBe('cd api && export CI=1 && DEBUG=0 pytest -x');
    expect(checkOf('pytest $(cat list)').command).toBeUndefined();
  });

  it('is found again in its own command', () => {
    const word = fc.constantFrom(
      'npm',
      'npx',
      'test',
      'run',
      'pytest',
      'python',
      '-m',
      'cd',
      'a',
      '&&',
      '|',
      ';',
    );
    fc.assert(
      fc.property(fc.array(word, { maxLength: 8 }), (words) => {
        const check = checkOf(words.join(' '));
        if (check?.command) expect(checkOf(check.command)).toEqual({ ...check, provesPass: true });
      }),
      { seed: 5, numRuns: 500 },
    );
  });
});

describe("a command's status", () => {
  it.each([
    ['npm test', 0, 'Error: expected by the test', 'passed'],
    ['npm test', 1, 'all passed', 'failed'],
    ['npm test | tail', 0, '2 passed, 0 failed', 'masked'],
    ['npm test | tail', 0, '1 failed, 2 passed', 'failed'],
    ['pytest', null, 'E   AssertionError', 'failed'],
    ['pytest', null, '3 passed', 'unknown'],
    ['cat error.log', null, 'TypeError: old news', 'passed'],
  ])('of %s with exit code %s and "%s" is %s', (command, exitCode, output, status) =>
    expect(callStatus(bash(command), describeResult({ output, exitCode }, 2000))).toBe(status),
  );
});

describe('edits', () => {
  it.each([
    ['sed -i s/a/b/ a.js && npm test', true, false, false],
    ['npm test && sed -i s/a/b/ a.js', true, true, false],
    ['echo x > a.js', true, false, false],
    ['npm test 2>&1 | tee test.log', false, false, true],
    ['node generate.js && npm test', false, false, false],
  ])('in %s are told from its check', (command, ...expected) =>
    expect([isEditing, editsAfterCheck, onlyChecks].map((ask) => ask(bash(command)))).toEqual(expected),
  );

  it('touch code unless they are all docs, logs or outside the workspace', () => {
    const harmless = ['README.md', '/project/docs/guide.txt', 'LICENSE', 'run.log', '/tmp/try.js'];
    expect(touchesCode(harmless, '/project')).toBe(false);
    for (const path of ['requirements.txt', 'docs/conf.py', '/project/a.js'])
      expect(touchesCode([...harmless, path], '/project')).toBe(true);
  });
});
