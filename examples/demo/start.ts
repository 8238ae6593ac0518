import { cpSync, mkdirSync, rmSync, statSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { program } from 'commander';
import colours from 'picocolors';
import { EMPTY_HEAD } from '../../actors/journal/chain.ts';
import { openStore, stateDirOf } from '../../actors/journal/open-store.ts';
import { parseEntry, walkChain } from '../../actors/journal/read.ts';
import { printable } from '../../plugin/terminal.ts';
import { launchHarness, type Place, runHarness, steersman } from '../../test/harness/harness.ts';
import { CACHE, packAndInstall, ROOT } from '../../test/harness/install.ts';
import { offerInspector } from './inspector.ts';
import { SCRIPT, SETTINGS, TASK } from './script.ts';
import { narrate } from './story.ts';

const DEMO = join(CACHE, 'demo');

program
  .name('npm start --')
  .description('With no task, plays the scripted demo. With one, runs a real model on your folder.')
  .argument('[task]', 'what the model should do; needs DEEPSEEK_API_KEY')
  .argument('[folder]', 'the project to work in')
  .option('--gate <command>', 'a check such as "npm test"; with one, the loop is armed from the first call')
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .action((task, folder, { gate }) => (task === undefined ? playScript() : runModel(task, folder, gate)));

await program.parseAsync();

async function playScript() {
  const place = { home: join(DEMO, 'home'), workspace: join(DEMO, 'cart'), stateDir: join(DEMO, 'state') };
  await prepare();
  cpSync(join(ROOT, 'examples/demo/project'), place.workspace, { recursive: true });
  console.log(
    `${colours.bold('The model in this demo is scripted.')} The harness, the plugin, the files and the test runs are real.`,
  );
  console.log(`The project is a shopping cart whose check fails, in ${relative('.', place.workspace)}.\n`);
  await tell(place, () => runHarness(place, { settings: SETTINGS, task: TASK, script: SCRIPT }));
}

async function runModel(task: string, folder?: string, gate?: string) {
  if (!process.env.DEEPSEEK_API_KEY)
    program.error('A task needs DEEPSEEK_API_KEY. With no task, `npm start` needs no key.');
  if (!folder) return program.error('Name the folder to work in: npm start -- "task" path/to/project');
  // npm runs scripts from the package's root, and tells where it was called in INIT_CWD.
  const workspace = resolve(process.env.INIT_CWD ?? '.', folder);
  if (!statSync(workspace, { throwIfNoEntry: false })?.isDirectory())
    program.error(`${workspace} is not a folder.`);

  const place = { home: join(DEMO, 'home'), workspace, stateDir: stateDirOf() };
  const settings = gate ? { mode: 'strict', gateRegistry: [{ id: 'test', command: gate }] } : {};
  const env = { ...process.env, DSH_HOME: join(place.home, '.dsh'), DSH_TELEMETRY_MODE: 'DISABLED' };
  await prepare();
  console.log(`A real model is working in ${workspace}.\n`);
  await tell(place, () => launchHarness(place, { settings, task, env }));
}

async function prepare() {
  console.log(
    colours.dim('Building and packing the plugin, and adding it to the pinned DeepSeek Harness…\n'),
  );
  rmSync(DEMO, { recursive: true, force: true });
  mkdirSync(DEMO, { recursive: true });
  await packAndInstall();
}

/** Tells a run from its journal while it happens, and ends with that journal's verification. */
async function tell(
  place: Place,
  start: () => Promise<{ exitCode?: number; stdout: string; stderr: string }>,
) {
  const startedAt = Date.now();
  const store = openStore(place);
  let id: string | undefined;
  let from = EMPTY_HEAD;
  async function printNews() {
    id ??= (await store.sessions({ limit: 20 })).find(
      ({ parent, workspace, updatedAt }) =>
        !parent && workspace === place.workspace && updatedAt >= startedAt,
    )?.id;
    const record = id && (await store.session(id));
    if (!record) return;
    const print = (entry) => {
      const text = narrate(parseEntry(entry).event);
      if (text) console.log(text);
      from = entry;
    };
    await walkChain(store, record, print, { from });
  }

  const running = start();
  while (!(await Promise.race([running, setTimeout(100)]))) await printNews();
  await printNews();
  await store.close();

  const { exitCode, stdout, stderr } = await running;
  console.log(`\n  ${colours.cyan('model'.padEnd(11))}${printable(stdout)}\n`);
  if (stderr) console.error(printable(stderr));
  process.exitCode = exitCode ?? 1;
  if (!id) return;
  const verified = await steersman(place, ['verify', id]);
  console.log(`${colours.bold('Journal')} ${verified.stdout}${verified.stderr}`);
  process.exitCode ||= verified.exitCode;
  console.log(await offerInspector(place, id, join(DEMO, 'session.html')));
}
