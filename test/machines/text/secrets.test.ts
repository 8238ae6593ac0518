import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { capture } from '../../../machines/text/capture.ts';
import { maskSecrets } from '../../../machines/text/secrets.ts';

const SECRET = 'Zq7'.repeat(12);

describe('masking', () => {
  it.each([
    `export DEEPSEEK_API_KEY=${SECRET}`,
    `PGPASSWORD='${SECRET} more' psql`,
    `AWS_SECRET_ACCESS_KEY="${SECRET}"`,
    `{"apiKey": "${SECRET}"}`,
    JSON.stringify({ content: `{"password": "${SECRET}"}` }),
    `password: ${SECRET}`,
    `curl -H "Authorization: Bearer ${SECRET}" localhost`,
    `curl -u admin:${SECRET} localhost`,
    `mysql -u root -p${SECRET} shop`,
    `login --token ${SECRET}`,
    `postgres://user:${SECRET}@localhost/shop`,
    `sk-${SECRET}`,
    `ghp_${SECRET}`,
    `-----BEGIN RSA PRIVATE KEY-----\n${SECRET}\n-----END RSA PRIVATE KEY-----`,
  ])('hides the secret in %s, and then changes nothing more', (text) => {
    const masked = maskSecrets(text);
    expect(masked).not.toContain('Zq7');
    expect(maskSecrets(masked)).toBe(masked);
  });

  it.each([
    'const token = nextToken();',
    'password: string',
    'TOKEN=$TOKEN npm publish',
    'git checkout task-1234567890abcdefgh',
    'Unexpected token: }',
    'mkdir -p a',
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
