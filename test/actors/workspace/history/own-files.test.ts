import { appendFileSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { History } from '../../../../actors/workspace/history/history.ts';
import { ownFiles } from '../../../../actors/workspace/history/own-files.ts';
import { Workspace } from '../../../../actors/workspace/workspace.ts';
import { supervised } from '../fixture.ts';

afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

function repository(files = { a: 'a\n', b: 'b\n' }) {
  const fixture = supervised(files);
  fixture.commit();
  fixture.git('config', 'user.name', 'test');
  fixture.git('config', 'user.email', 'test@example.com');
  const own = async (...paths) =>
    [...(await ownFiles(fixture.history, paths.map(fixture.at)))].map((path) => relative(fixture.root, path));
  return { ...fixture, own };
}

describe("the agent's own work", () => {
  it('is what it made by edit tool or shell from committed files or from nothing', async () => {
    const { agent, own } = repository();
    await agent.write('a', 'edited\n');
    await agent.run('echo more >> a; echo more >> b; mkdir tmp; echo 1 > tmp/one');
    await agent.write('tmp/deep/two', '2');
    await agent.run('mv tmp/one tmp/three');
    expect(await own('a', 'b', 'tmp', 'tmp/three')).toEqual(['a', 'b', 'tmp', 'tmp/three']);
  });

  it('includes what its subagents made, and not what another session made', async () => {
    const { workspace, write, own } = repository();
    for (const [path, top] of [
      ['a', 'session'],
      ['b', 'other'],
    ]) {
      const child = new History(workspace, 'child', top);
      const call = { id: '1', kind: 'edit', paths: [path] };
      await child.beforeCall(call);
      write({ [path]: 'edited' });
      await child.afterCall(call);
    }
    expect(await own('a', 'b')).toEqual(['a']);
  });

  it('stays its own across its commits and stashes', async () => {
    const { agent, own } = repository();
    await agent.write('a', '1\n');
    await agent.run('git commit -qam one');
    await agent.write('a', '2\n');
    await agent.run('git stash -q');
    await agent.run('git stash pop -q');
    expect(await own('a')).toEqual(['a']);
  });

  it('is recognised under line-ending conversion, in nested repositories and through a linked root', async () => {
    const { agent, own, write, commit, base, root, stateDir } = repository({
      '.gitattributes': '* text',
      a: 'a\r\n',
    });
    write({ 'lib/c': 'c' });
    commit('lib');
    await agent.run('echo more >> a; echo more >> lib/c');
    expect(await own('a', 'lib/c')).toEqual(['a', 'lib/c']);

    symlinkSync(root, join(base, 'link'));
    const linked = new History(new Workspace(join(base, 'link'), stateDir), 'session');
    const call = { id: '1', kind: 'edit', paths: [join(root, 'new')] };
    await linked.beforeCall(call);
    write({ new: '' });
    await linked.afterCall(call);
    expect((await ownFiles(linked, [join(base, 'link/new')])).size).toBe(1);
  });

  it('includes a scratch file that it wrote outside the workspace', async () => {
    const { agent, own, write } = repository();
    write({ '../theirs': 'user' });
    await agent.write('../scratch', 'x');
    await agent.write('../theirs', 'x');
    expect(await own('../scratch', '../theirs')).toEqual(['../scratch']);
  });

  it('leaves out a folder outside the workspace that is empty, or holds only dependencies', async () => {
    const { agent, own, write } = repository();
    write({ '../theirs/node_modules/a.js': 'user' });
    await agent.write('a', 'edited');
    expect(await own('../theirs')).toEqual([]);
  });

  it('is recorded without starting a process', async () => {
    const { agent, own, write, workspace } = repository();
    await workspace.capture();
    vi.stubEnv('PATH', '');
    await agent.write('a', 'edited');
    await agent.during({ kind: 'shell', command: 'touch c' }, () => write({ c: '' }));
    vi.unstubAllEnvs();
    expect(await own('a', 'c')).toEqual(['a', 'c']);
  });
});

describe("the user's work is never the agent's", () => {
  it.each([
    ['an edit tool', (agent) => agent.write('a', 'user\nagent\n')],
    ['the shell', (agent) => agent.run('echo agent >> a')],
  ])('when %s edits it afterwards', async (_, edit) => {
    const { agent, own, write } = repository();
    await agent.write('a', 'first\n');
    write({ a: 'user\n' });
    await edit(agent);
    await agent.run('echo again >> a');
    expect(await own('a')).toEqual([]);
  });

  it('when it predates the session, staged or not, or comes last', async () => {
    const { agent, own, write, git, at } = repository();
    write({ a: 'staged\n', notes: 'only copy\n' });
    git('add', 'a');
    await agent.run('echo agent | tee -a a notes b; mkdir tmp; touch tmp/mine');
    appendFileSync(at('b'), 'user\n');
    write({ 'tmp/theirs': '' });
    expect(await own('a', 'notes', 'b', 'tmp', 'tmp/mine')).toEqual(['tmp/mine']);
  });

  it.each([
    [['mv notes moved']],
    [['mv notes moved && echo agent >> moved']],
    [['cat notes a > moved; rm notes']],
    [['mv notes ../aside', 'mv ../aside moved']],
    [['mv ../download moved']],
    [['cp notes moved', 'rm notes']],
    [['mv notes b', 'mv b moved']],
    [['git add notes; git mv notes moved; git stash -q', 'git stash pop -q']],
  ])('when the agent moves it: %j', async (commands) => {
    const { agent, own, write } = repository();
    write({ notes: 'only copy\n', '../download': 'from elsewhere\n' });
    for (const command of commands) await agent.run(command);
    expect(await own('moved')).toEqual([]);
  });

  it('when only the index still holds it', async () => {
    const { agent, own, write, git } = repository();
    write({ a: 'staged\n' });
    git('add', 'a');
    write({ a: 'a\n' });
    await agent.run('echo agent | tee -a a b; git add b');
    await agent.write('b', 'more\n');
    expect(await own('a', 'b')).toEqual(['b']);
  });

  it("when the agent pops the user's stash", async () => {
    const { agent, own, write, git } = repository();
    write({ a: 'user\n' });
    git('stash');
    await agent.run('git stash pop');
    expect(await own('a')).toEqual([]);
  });

  it('when it is saved during a long command that does not name it', async () => {
    const { agent, own, write } = repository();
    vi.useFakeTimers({ toFake: ['Date'] });
    await agent.write('repro.py', 'plot.savefig("plot.png")\n');
    await agent.during({ kind: 'shell', command: 'python repro.py > run.txt' }, () => {
      write({ a: 'user', notes: 'user', 'run.txt': '', 'plot.png': '' });
      vi.advanceTimersByTime(5000);
    });
    expect(await own('a', 'notes', 'run.txt', 'plot.png')).toEqual(['run.txt', 'plot.png']);
  });

  it('when there is no repository to hold what was there before', async () => {
    const { agent, history, at } = supervised({ a: 'a' });
    await agent.run('echo agent | tee -a a new');
    expect(await ownFiles(history, [at('a'), at('new')])).toEqual(new Set([at('new')]));
  });
});
