import { cpus } from 'node:os';
import { resolve } from 'node:path';
import { Option, program } from 'commander';
import { table } from '../../plugin/cli/output.ts';
import { packAndInstall } from '../harness/install.ts';
import type { Suite } from './figures.ts';

/** Each file's default export is its suite. They load after the build, since they measure what is shipped. */
const SUITES = [
  'session',
  'inspector',
  'guard',
  'checkpoints',
  'stalls',
  'workflow',
  'hook',
  'fleet',
  'insights',
  'harness',
  'langgraph',
  'commands',
];

program
  .name('npm run bench --')
  .argument(
    '[data]',
    'the folder with the public runs and commands; without it, the measures that need them are left out',
  )
  .addOption(new Option('--only <suites...>', 'run just these').choices(SUITES).default(SUITES))
  .parse();

const data = program.args[0] && resolve(process.env.INIT_CWD ?? '.', program.args[0]);

await packAndInstall();
console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0].model}`);
for (const name of program.opts().only) {
  const suite: Suite = (await import(`./${name}.ts`)).default;
  const rows = (await suite({ data })).map(({ measure, value, target = '', met }) => [
    `  ${measure}`,
    value,
    target,
    met === false ? 'MISSED' : '',
  ]);
  console.log(`\n${name}\n${table(rows)}`);
}
