import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { capture } from '../../../machines/text/capture.ts';
import { maskSecrets } from '../../../machines/text/secrets.ts';
import { MARK, SECRET_COMMANDS, SECRET_TEXTS } from './secret-samples.ts';

const SECRET = 'Zq7'.repeat(12);

describe('masking', () => {
  it.each([...SECRET_COMMANDS, ...SECRET_TEXTS])(
    'hides the secret in %j, and then changes nothing more',
    (text) => {
      const masked = maskSecrets(text);
      expect(masked).not.toContain(MARK);
      expect(maskSecrets(masked)).toBe(masked);
    },
  );

  it.each(SECRET_TEXTS)('hides the secret in %j as an argument in JSON', (content) =>
    expect(maskSecrets(JSON.stringify({ content }))).not.toContain(MARK),
  );

  it('hides a password of letters alone that ends its line', () =>
    expect(maskSecrets('POSTGRES_PASSWORD: swordfish\nport: 1')).toBe(
      'POSTGRES_PASSWORD: [masked]\nport: 1',
    ));

  it.each([
    'const token = nextToken();',
    'password: string',
    'TOKEN=$TOKEN npm publish',
    'git checkout task-1234567890abcdefgh',
    'Unexpected token: }',
    'mkdir -p a',
    'PWD=/home/me/project1',
    'max_tokens=4096',
    '# pass 12\nPASS src/login.test.ts',
    'if (token === other2) return;',
    'grep -rn "password=" src "lib"',
    'input("Password: ")',
    'docker run -p 8080:80 mysql',
    'docker run --name mongo -p 27017:27017 mongo',
    'mysql -u root -p shop',
    'echo "$TOKEN" | docker login --password-stdin',
    'password: ${{ secrets.PASSWORD }}',
    'http://localhost:3000/@vite/client',
    'src/auth/token.ts:12:5 error TS2304',
    'tests/test_auth.py::test_token PASSED',
    'primary_key=True',
    '"jsonwebtoken": "^9.0.2"',
    'const lastToken = tokens.at(-1);',
    'git commit -m "Add token refresh"',
  ])('leaves %s alone', (text) => expect(maskSecrets(text)).toBe(text));

  it('shows no part of a secret that the cap cuts through', () => {
    const property = fc.property(
      fc.nat(400),
      fc.nat(400),
      fc.constantFrom(0, 50_000),
      (before, after, bulk) => {
        const secret = ` API_KEY=${SECRET} `;
        const text = ['.'.repeat(before), secret, '.'.repeat(300 + bulk), secret, '.'.repeat(after)].join('');
        const captured = capture(text, 300);
        expect(captured.length).toBeLessThanOrEqual(300);
        expect(captured).not.toMatch(/Z|q/);
      },
    );
    fc.assert(property, { seed: 2027, numRuns: 300 });
  });
});
