import { existsSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { steersman } from '../../harness/harness.ts';
import { makePlace } from '../../harness/place.ts';

describe('steersman guard', () => {
  it('judges a command without running it or keeping any state', async () => {
    const place = makePlace({ 'a b.md': 'only copy' });
    expect(await steersman(place, ['guard', 'ls -l'])).toMatchObject({ exitCode: 0, stdout: 'allow' });
    const stopped = { exitCode: 1, stdout: expect.stringMatching(/^ask \(file-delete\): .*"a b\.md"/) };
    expect(await steersman(place, ['guard', 'rm -f *.md'])).toMatchObject(stopped);
    expect(await steersman(place, ['guard', 'rm', '-f', 'a b.md'])).toMatchObject(stopped);
    const { stdout } = await steersman(place, ['guard', '--json', 'steersman arm last']);
    expect(JSON.parse(stdout)).toMatchObject({ decision: 'deny', rule: 'steersman-human-only' });
    expect([place.text('a b.md'), existsSync(place.stateDir)]).toEqual(['only copy', false]);
  });

  it('answers each line, whatever the line endings, and names a bad one', async () => {
    const input = '\uFEFF{"command":"ls","id":1}\r\n\r\nrm x\n{"command":"dropdb shop"}';
    const { stdout, stderr, exitCode } = await steersman(makePlace(), ['guard', '--jsonl'], { input });
    expect(stdout.split('\n').map((line) => JSON.parse(line))).toEqual([
      { command: 'ls', decision: 'allow', rule: null, reason: 'No rule objects.' },
      {
        command: 'dropdb shop',
        decision: 'ask',
        rule: 'database-drop',
        reason: expect.stringContaining('dump'),
      },
    ]);
    expect([exitCode, stderr]).toEqual([2, 'steersman: line 3: expected {"command": "…"}, but got rm x']);
  });

  it('leaves the flags after the first word to the judged command', async () => {
    const words = ['dropdb', '-h', 'db', '-V', 'shop'];
    const { stdout } = await steersman(makePlace(), ['guard', '--json', ...words]);
    expect(JSON.parse(stdout).command).toBe(words.join(' '));
    const help = await steersman(makePlace(), ['guard', '--help']);
    expect(help).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('--jsonl') });
  });

  it.each([[[]], [['--jsno']], [['--jsonl', 'ls']]])('takes %j for bad usage', async (args) => {
    expect(await steersman(makePlace(), ['guard', ...args])).toMatchObject({ exitCode: 2, stdout: '' });
  });
});
