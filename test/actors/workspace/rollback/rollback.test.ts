import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { rollBack, undoSteps } from '../../../../actors/workspace/rollback/rollback.ts';
import { fingerprint, supervised } from '../fixture.ts';

const lines = (...changed) =>
  Array.from({ length: 9 }, (_, index) => `${Object.fromEntries(changed)[index] ?? index}\r\n`).join('');

function awkwardProject() {
  const fixture = supervised({
    '.gitattributes': '* text eol=lf ident\n',
    '.gitignore': '.env\n',
    '.env': 'KEY=1\r\n',
    'mixed.txt': '\ufeffa\r\nb\n$Id$\r',
    binary: Buffer.from([0, 255, 13, 10]),
    'run.sh': '#!/bin/sh\n',
    '-rf': '1',
    'new\nline "quoted" \\ *': '2',
    ':(glob)100%m600': '3',
    '.GIT': '4',
    'private/key': '5',
    'lib/code.js': '6',
  });
  const { at, root, commit } = fixture;
  writeFileSync(Buffer.concat([Buffer.from(`${root}/private/caf`), Buffer.of(0xe9)]), 'latin1');
  symlinkSync('nowhere', at('dangling'));
  symlinkSync('lib', at('to-folder'));
  execFileSync('mkdir', [at('empty')]);
  for (const [path, mode] of [
    ['.env', 0o600],
    ['run.sh', 0o750],
    ['binary', 0o444],
    ['private', 0o500],
  ]) {
    chmodSync(at(path), mode);
  }
  commit('lib');
  return fixture;
}

describe('a rollback to a checkpoint', () => {
  it.each([
    ['everything is deleted', 'chmod -R u+w .; find . -mindepth 1 -delete'],
    ['the folder itself is deleted', 'chmod -R u+w .; cd .. && rm -r project'],
    ['modes change', 'chmod 777 .env run.sh private binary empty'],
    [
      'kinds change',
      'chmod u+w private; rm -rf private run.sh dangling to-folder; echo > private; mkdir -p run.sh/x to-folder; echo > dangling',
    ],
    ['things are added', 'mkdir -p a/b; echo > a/b/c; git init -q a; echo more >> lib/code.js'],
  ])('restores every byte and mode when %s', async (_, command) => {
    const { history, root } = awkwardProject();
    const original = fingerprint(root);
    const start = await history.checkpoint('start', '');
    execFileSync('sh', ['-c', command], { cwd: root });
    expect(await rollBack(history, start)).toMatchObject({ kept: [], incomplete: false });
    expect(fingerprint(root)).toBe(original);
    execFileSync('chmod', ['-R', 'u+w', root]);
  });

  it('is checkpointed first, and so can be undone', async () => {
    const { history, root, write } = supervised({ a: '1' });
    const start = await history.checkpoint('start', '');
    write({ a: '2', 'b/c': '3' });
    const later = fingerprint(root);
    const { undo } = await rollBack(history, start);
    expect(undo).toMatchObject({ id: '1', reason: 'rollback' });
    await rollBack(history, undo);
    expect(fingerprint(root)).toBe(later);
  });

  it('only reports in a dry run, and keeps to a path filter', async () => {
    const { history, root, write, at, read } = supervised({ 'src/a': '1', 'src/deep/b': '1', 'src2/c': '1' });
    const start = await history.checkpoint('start', '');
    rmSync(at('src'), { recursive: true });
    write({ 'src2/c': '2' });
    const later = fingerprint(root);
    const { changed } = await rollBack(history, start, { dryRun: true, paths: ['src/deep'] });
    expect(changed.map(({ path }) => path)).toEqual(['src/', 'src/deep/', 'src/deep/b']);
    expect([fingerprint(root), history.checkpoints().length]).toEqual([later, 1]);
    await rollBack(history, start, { paths: ['src'] });
    expect([read('src/a'), read('src2/c')]).toEqual(['1', '2']);
  });

  it('never overwrites or deletes what a checkpoint could not hold', async () => {
    const big = 'x'.repeat(200);
    const { history, write, read } = supervised({ grows: '1', shrinks: big }, { fileBytes: [100] });
    const start = await history.checkpoint('start', '');
    write({ grows: big, shrinks: '1', 'new/big': big, 'node_modules/a': '1' });
    const { kept, incomplete } = await rollBack(history, start);
    expect(kept.map(({ path }) => path).sort()).toEqual(['grows', 'new', 'new/big', 'shrinks']);
    expect(['grows', 'shrinks', 'new/big', 'node_modules/a'].map(read)).toEqual([big, '1', big, '1']);
    expect(incomplete).toBe(false);
  });

  it("leaves the history of the user's and of nested repositories alone", async () => {
    const { history, write, commit, git, read } = supervised({ a: '1', 'lib/b': '1' });
    commit('lib');
    commit();
    const start = await history.checkpoint('start', '');
    write({ a: '2', 'lib/b': '2' });
    commit('lib');
    commit();
    const state = () =>
      ['.', 'lib'].map((at) => git('-C', at, 'log', '--all') + git('-C', at, 'ls-files', '-s'));
    const before = state();
    await rollBack(history, start);
    expect([read('a'), read('lib/b'), state()]).toEqual(['1', '1', before]);
  });

  it.each([[[]], [['src/a']]])(
    'never writes through a link that replaced a folder, with filter %j',
    async (paths) => {
      const { history, base, at, write } = supervised({ 'src/a': '1' });
      const start = await history.checkpoint('start', '');
      write({ '../elsewhere/other': '' });
      rmSync(at('src'), { recursive: true });
      symlinkSync(join(base, 'elsewhere'), at('src'));
      await rollBack(history, start, { paths });
      expect(readdirSync(join(base, 'elsewhere'))).toEqual(['other']);
    },
  );

  it('takes any tree to any other', async () => {
    const name = fc.constantFrom('a', 'a.b', 'a%', 'é');
    const file = fc.tuple(
      fc.array(name, { minLength: 1, maxLength: 3 }),
      fc.string(),
      fc.constantFrom(0o644, 0o600, 0o755),
    );
    const { history, root, write, at } = supervised();
    const fill = (files) => {
      for (const name of readdirSync(root)) rmSync(at(name), { recursive: true });
      const paths = files.map(([names]) => names.join('/'));
      for (const [index, [, content, mode]] of files.entries()) {
        if (paths.some((other) => other.startsWith(`${paths[index]}/`))) continue;
        write({ [paths[index]]: content });
        chmodSync(at(paths[index]), mode);
      }
    };
    const property = fc.asyncProperty(fc.array(file), fc.array(file), async (first, second) => {
      fill(first);
      const expected = fingerprint(root);
      const checkpoint = await history.checkpoint('claim', '');
      fill(second);
      await rollBack(history, checkpoint);
      expect(fingerprint(root)).toBe(expected);
    });
    await fc.assert(property, { seed: 4, numRuns: 40 });
  });
});

describe("a rollback of the agent's changes", () => {
  it('undoes edits, shell changes and new folders since the checkpoint, and no earlier ones', async () => {
    const { history, agent, root } = supervised({ a: '1', b: '1', 'src/c': '1' });
    await agent.write('a', 'earlier');
    const claim = await history.checkpoint('claim', '');
    const expected = fingerprint(root);
    await agent.write('a', '2');
    await agent.write('new/deep/d', '2');
    await agent.run('chmod 600 b; mv src moved; echo 3 > a');
    expect(await undoSteps(history, await history.steps(claim), 'it')).toMatchObject({ kept: [] });
    expect(fingerprint(root)).toBe(expected);
  });

  it("keeps the user's changes, even between the agent's in one file", async () => {
    const { history, agent, write, read, at } = supervised({ a: lines(), b: '1' });
    const claim = await history.checkpoint('claim', '');
    await agent.write('a', lines([0, 'agent']));
    write({ a: lines([0, 'agent'], [3, 'user']), b: 'user' });
    await agent.run("sed -i 's/^6/agent/' a; mkdir new; echo > new/mine");
    write({ a: `${read('a')}user\r\n`, 'new/theirs': 'user' });
    await undoSteps(history, await history.steps(claim), 'it');
    expect(read('a')).toBe(`${lines([3, 'user'])}user\r\n`);
    expect([read('b'), read('new/theirs'), existsSync(at('new/mine'))]).toEqual(['user', 'user', false]);
  });

  it('leaves a file alone, and says so, where the two overlap', async () => {
    const { history, agent, write, read } = supervised({ a: lines() });
    const claim = await history.checkpoint('claim', '');
    await agent.write('a', lines([0, 'agent']));
    await agent.write('new', 'agent');
    write({ a: lines([0, 'user']), new: 'user' });
    const { changed, kept } = await undoSteps(history, await history.steps(claim), 'it');
    expect([changed, kept.map(({ path }) => path)]).toEqual([[], ['a', 'new']]);
    expect([read('a'), read('new')]).toEqual([lines([0, 'user']), 'user']);
  });

  it('puts back a folder that the agent replaced by a link or a file', async () => {
    const { history, agent, root } = supervised({ 'a/x': '1', 'b/x': '2', 'c/x': '3' });
    const claim = await history.checkpoint('claim', '');
    const expected = fingerprint(root);
    await agent.run('rm -r a c; ln -s b a; echo > c');
    await undoSteps(history, await history.steps(claim), 'it');
    expect(fingerprint(root)).toBe(expected);
  });
});
