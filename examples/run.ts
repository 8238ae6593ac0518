import { mkdirSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { Argument, program } from 'commander';
import colours from 'picocolors';
import { printable } from '../plugin/terminal.ts';
import { CACHE, packAndInstall } from '../test/harness/install.ts';
import { play } from './play.ts';

program
  .name('npm run example --')
  .addArgument(new Argument('<name>').choices(['software', 'manufacturing', 'science']))
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse();

const [name] = program.args;
const root = join(CACHE, 'examples', name);
const place = { home: join(root, 'home'), workspace: join(root, name), stateDir: join(root, 'state') };

console.log(colours.dim('Building and packing the plugin, and adding it to the pinned DeepSeek Harness…'));
rmSync(root, { recursive: true, force: true });
mkdirSync(place.home, { recursive: true });
await packAndInstall();

console.log(
  `${colours.bold('The agent and its auditors are scripted.')} The harness, the files and the checks are real.\n`,
);
const COLOURS = { model: colours.cyan, person: colours.magenta, notice: colours.yellow, result: colours.dim };
const { example } = await import(`./${name}/script.ts`);
const { exitCode, stderr } = await play(example, place, (who, text) =>
  console.log(
    COLOURS[who](who.padEnd(8)) +
      printable(text)
        .trim()
        .replaceAll('\n', `\n${' '.repeat(8)}`),
  ),
);
if (stderr) console.error(printable(stderr));
console.log(
  `\nTo see it in the console: node dist/cli.js inspect --state-dir ${relative('.', place.stateDir)}`,
);
process.exitCode = exitCode ?? 1;
