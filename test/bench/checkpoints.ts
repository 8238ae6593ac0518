import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { History, Workspace } from '../../dist/actors.js';
import { atMost, inScratch, measured, median, timed } from './figures.ts';

const FOLDERS = 2500;
const FILES_EACH = 20;
const ROUNDS = 15;

/** Checkpoints of a committed tree of 50,000 files, each timed in turn with a `git status` after the same edit. */
export default () =>
  inScratch(async (scratch) => {
    const root = join(scratch, 'project');
    const git = (...args) =>
      execFileSync('git', ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com', ...args], {
        cwd: root,
        env: { PATH: process.env.PATH, HOME: scratch },
      });
    const files = makeTree(root);
    git('init', '-q');
    // Git keeps reading files that are no older than its index.
    await setTimeout(1100);
    git('-c', 'core.bigFileThreshold=1', 'add', '-A');
    git('-c', 'gc.auto=0', 'commit', '-qm', 'tree');

    const open = () => new History(new Workspace(root, join(scratch, 'state')), 'bench');
    const history = open();
    const first = await timed(() => history.checkpoint('start', ''));
    const rounds = [];
    for (let round = 0; round < ROUNDS; round++) {
      appendFileSync(files[round * 3001], '// edited\n');
      rounds.push({
        status: await timed(() => git('status')),
        later: await timed(() => history.checkpoint('claim', '')),
        reopened: await timed(() => open().checkpoint('claim', '')),
      });
    }
    const ratio = (name) => median(rounds.map((round) => round[name] / round.status));
    return [
      measured('git status, 50,000 files', median(rounds.map(({ status }) => status)), 'ms'),
      measured('first checkpoint', first, 'ms'),
      atMost('later checkpoint, against git status', ratio('later'), '×', 2),
      atMost('the same with its cache read from disk', ratio('reopened'), '×', 2),
    ];
  });

function makeTree(root: string): string[] {
  return Array.from({ length: FOLDERS }, (_, index) => {
    const folder = join(root, `package-${index % 50}`, `module-${index}`);
    mkdirSync(folder, { recursive: true });
    return Array.from({ length: FILES_EACH }, (_, file) => {
      const path = join(folder, `file-${file}.ts`);
      writeFileSync(path, `export const value = '${index} ${file}';\n`.repeat(30));
      return path;
    });
  }).flat();
}
