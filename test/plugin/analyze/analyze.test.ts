import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { analyze } from '../../../plugin/analyze/analyze.ts';
import { readTranscript } from '../../../plugin/analyze/transcript.ts';
import { makePlace } from '../../harness/place.ts';

const bash = (command, output = '', exitCode = 0) => ({ tool: 'bash', args: { command }, output, exitCode });
const line = (id, steps) => JSON.stringify({ id, steps, model: 'ignored' });
const LOOP = line('loop é', Array(30).fill(bash('ls', 'a.ts')));
const HEALTHY = line('healthy', [bash('ls', 'a.ts')]);

async function analyzed(content, folder = makePlace().root) {
  const path = join(folder, 'runs');
  writeFileSync(path, content);
  const problems = [];
  const runs = [];
  const onProblem = (message) => problems.push(message.replace(path, 'FILE'));
  for await (const run of analyze(readTranscript(path, { onProblem }))) runs.push(run);
  return {
    runs,
    problems,
    kinds: runs.map(({ findings }) => findings.map(({ step, kind }) => `${step} ${kind}`)),
  };
}

describe('findings', () => {
  it('are each notice, and only the first refusal of an episode', async () => {
    expect((await analyzed(`${LOOP}\n${HEALTHY}`)).kinds).toEqual([['5 stall', '8 refusal'], []]);
  });

  it('follow the ladder up to the armed loop', async () => {
    const steps = Array.from({ length: 9 }, (_, n) => [
      { tool: 'edit', args: { file_path: 'a.ts', new_string: `${n}` } },
      bash('npm test', n < 8 ? 'FAIL' : 'ok', Number(n < 8)),
    ]);
    const [kinds] = (await analyzed(line('a', steps.flat()))).kinds;
    expect(kinds.filter((it) => /stall|loop|refusal/.test(it))).toEqual([
      '9 stall',
      '11 loop',
      '12 refusal',
      '17 loop',
    ]);
  });

  it("include only those of the guard's rules that need no disk, with secrets masked", async () => {
    const steps = [bash('rm -rf src'), bash('git reset --hard'), bash('PGPASSWORD=hunter2 dropdb shop')];
    const { kinds, runs } = await analyzed(line('a', steps));
    expect(kinds).toEqual([['2 guard']]);
    expect(JSON.stringify(runs)).not.toContain('hunter2');
  });

  it("come from a dsh log's calls, sub-calls and turns", async () => {
    const content = (text) => [{ type: 'text', text }];
    const step = (callId, name, args, text) => [
      { type: 'tool/call', data: { callId, name, arguments: JSON.stringify(args) } },
      {
        type: 'tool/result',
        data: { message: { content: [{ toolCallId: callId, content: content(text) }] } },
      },
    ];
    const looks = [1, 2, 3, 4].flatMap((n) => step(`${n}`, 'bash', { command: 'ls' }, 'a.ts'));
    const prompt = { type: 'user/message', data: { content: content('Again.'), source: { kind: 'user' } } };
    const edit = {
      subCallId: 's',
      name: 'write',
      arguments: { file_path: 'a.ts' },
      content: content('Done.'),
    };
    const log = [
      ...[
        { type: 'session', id: 'one', cwd: '/project' },
        { type: 'text-chunks' },
        ...looks,
        prompt,
        ...looks,
      ],
      { type: 'tool/code-dispatch', data: edit },
      ...step('t', 'bash', { command: 'npm test' }, 'boom\n[exit code: 3]'),
      { type: 'turn/end', data: { reason: { kind: 'completed' } } },
    ];
    const { runs } = await analyzed(log.map((entry) => JSON.stringify(entry)).join('\n'));
    const finding = { step: 9, kind: 'stop', message: expect.stringContaining('exit code 3.\n| boom\n') };
    expect(runs).toEqual([{ id: 'one', steps: 10, findings: [finding] }]);
  });
});

describe('a file', () => {
  const clean = `${LOOP}\n${HEALTHY}\n`;

  it.each([
    ['gzipped', gzipSync(clean)],
    ['with a BOM, CRLF and blank lines', `\uFEFF${LOOP}\r\n\r\n \r\n\uFEFF${HEALTHY}`],
    ['in UTF-16', Buffer.from(`\uFEFF${clean}`, 'utf16le')],
  ])('%s reads like a clean one', async (_, content) => {
    expect(await analyzed(content)).toEqual(await analyzed(clean));
  });

  it('is read on past malformed lines, which are named', async () => {
    const { runs, problems } = await analyzed(
      ['[]', LOOP, '{"id"', line('bad', [{ tool: 7 }]), HEALTHY].join('\n'),
    );
    expect(runs.map(({ id }) => id)).toEqual(['loop é', 'healthy']);
    expect(problems).toEqual([
      expect.stringMatching(/^FILE, line 1: Expected recorded runs or/),
      expect.stringMatching(/^FILE, line 3: Expected one JSON object a line/),
      expect.stringMatching(/^FILE, line 4: .*steps\.0\.tool: expected string, but got 7/s),
    ]);
  });

  it('with many malformed lines has the first named, and the rest counted', async () => {
    const { runs, problems } = await analyzed(`${'not JSON\n'.repeat(500)}${HEALTHY}`);
    expect([runs.length, problems.length]).toEqual([1, 21]);
    expect(problems.at(-1)).toBe('FILE: 480 more lines could not be read.');
  });

  it('that is cut short keeps the runs before the cut', async () => {
    const { runs, problems } = await analyzed(
      Buffer.concat([gzipSync(clean), gzipSync(clean).subarray(0, 20)]),
    );
    expect([runs.length, problems]).toEqual([2, [expect.stringContaining('cannot be read after line 2')]]);
  });

  it('with any arguments and output is analyzed whole', async () => {
    const { root } = makePlace();
    const step = fc.record({
      tool: fc.constantFrom('bash', 'edit', 'read', 'constructor'),
      args: fc.oneof(fc.jsonValue(), fc.record({ command: fc.string(), file_path: fc.jsonValue() })),
      output: fc.option(fc.string({ unit: 'binary' })),
    });
    await fc.assert(
      fc.asyncProperty(fc.array(step), async (steps) => {
        expect(await analyzed(line('a', steps), root)).toMatchObject({
          problems: [],
          runs: [{ steps: steps.length }],
        });
      }),
      { seed: 5, numRuns: 40 },
    );
  });
});
