import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Steersman } from '../../actors/session/steersman.ts';
import { ROOT } from '../harness/install.ts';
import { atMost, type Figure, inScratch, measured, median, type Suite } from './figures.ts';
import { makeProject, work } from './workload.ts';

const OURS = [join(ROOT, 'dist/steersman.cjs'), 'hook'];
const PEER = [join(ROOT, 'node_modules/cc-safety-net/dist/bin/cc-safety-net.js'), 'hook', '--claude-code'];
const [WARM_UP, ROUNDS] = [3, 31];

const destructive = (round) => `rm -rf ~/notes${round} ~`;

/** Each is put to both hooks as a whole process. The commands are only judged: nothing runs them. */
const CASES = [
  { name: 'a read', session: 'short', command: (round) => `grep -rn value${round} src | head -20` },
  {
    name: 'a read, 10,000 events',
    session: 'long',
    command: (round) => `grep -rn value${round} src | head -20`,
  },
  { name: 'a change', session: 'short', command: (round) => `node scripts/report.js --module ${round}` },
  { name: 'a refusal', session: 'refused', command: destructive, refused: true, host: 'codex' },
  // The user may say yes, so Steersman also takes a checkpoint.
  { name: 'a question to the user', session: 'asked', command: destructive, refused: true },
];

const suite: Suite = () =>
  inScratch(async (folder) => {
    const [workspace, home, stateDir] = ['project', 'home', 'state'].map((name) => join(folder, name));
    makeProject(workspace, 200);
    mkdirSync(home);
    await fillSession(stateDir, workspace);
    const env = { PATH: process.env.PATH, HOME: home, STEERSMAN_HOME: stateDir };
    writeFileSync(join(folder, 'empty.cjs'), '');

    function time(args: string[], payload: object, refused = false): number {
      const start = performance.now();
      const { stdout, stderr } = spawnSync(process.execPath, args, {
        cwd: workspace,
        env,
        input: JSON.stringify(payload),
        encoding: 'utf8',
      });
      const elapsed = performance.now() - start;
      if (stderr || /"(deny|ask)"/.test(stdout) !== refused)
        throw new Error(`${args[0]} answered: ${stdout}${stderr}`);
      return elapsed;
    }

    const figures: Figure[] = [];
    for (const { name, session, command, refused, host = 'claude-code' } of CASES) {
      const times = { peer: [], before: [], after: [] };
      for (let round = -WARM_UP; round < ROUNDS; round++) {
        const call = {
          session_id: session,
          cwd: workspace,
          tool_name: 'Bash',
          tool_use_id: `${name}${round}`,
          tool_input: { command: command(round) },
        };
        const before = { ...call, hook_event_name: 'PreToolUse' };
        const after = {
          ...call,
          hook_event_name: 'PostToolUse',
          tool_response: { stdout: `line ${round}`, stderr: '' },
        };
        const bare = time([join(folder, 'empty.cjs')], before);
        times.peer.push(time(PEER, before, refused) - bare);
        times.before.push(time([...OURS, host], before, refused) - bare);
        if (!refused) times.after.push(time([...OURS, host], after) - bare);
      }
      const [peer, before, after] = Object.values(times).map((list) => median(list.slice(WARM_UP)));
      figures.push(
        measured(`${name}: cc-safety-net adds to Node's start`, peer, 'ms'),
        measured(`${name}: Steersman adds`, before, 'ms'),
        atMost(`${name}: ratio`, before / peer, '×', 0.5),
        ...(refused ? [] : [measured(`${name}: Steersman adds after the call`, after, 'ms')]),
      );
    }
    return figures;
  });

export default suite;

async function fillSession(stateDir: string, workspace: string) {
  const steersman = new Steersman({ stateDir });
  const session = await steersman.open({ id: 'long', workspace, host: { name: 'claude-code' } });
  // Mostly reads and searches, which are quick to make. A hook's work depends on the count.
  for (let index = 0; index < 10_000; index += 4) await work(session, index, index + (index % 400 ? 2 : 4));
  await steersman.close();
}
