import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import Database from 'libsql';
import { afterAll, onTestFinished } from 'vitest';
import { adding, openAgent } from '../actors/fixture.ts';
import { steersman } from '../harness/harness.ts';
import { launchChromium, openPage } from './browser.ts';

const RIVALS = [
  { text: 'the operator subtracts', experimentCommand: 'cat add.js', expect: { outputIncludes: 'a - b' } },
  {
    text: 'the check wants another total',
    experimentCommand: 'cat check.js',
    expect: { outputExcludes: '=== 5' },
  },
];

/** A refused edit, a falsified claim, two experiments and a repair that holds. */
export async function recordRepair(options = {}) {
  const agent = await openAgent(options);
  await agent.session.beforeStep();
  await agent.bash('node check.js');
  await agent.write(...adding('b - a'));
  await agent.claim('the inputs arrive as strings');
  await agent.write(...adding('a - b + 0'));
  await agent.verify();
  await agent.hypotheses(...RIVALS);
  for (const { experimentCommand } of RIVALS) await agent.experiment(experimentCommand);
  await agent.claim(RIVALS[0].text);
  await agent.write(...adding('a + b'));
  await agent.verify();
  await agent.session.turnEnded();
  return agent;
}

/** Runs SQL on a journal behind Steersman's back. */
export function tamper({ stateDir }, sql: string) {
  const database = new Database(join(stateDir, 'journal.db'));
  database.exec(sql);
  database.close();
}

/** Starts the built `steersman inspect`, and gives the link that it prints. */
export async function startInspector(place, args: string[] = []) {
  const process = steersman(place, ['inspect', ...args]);
  const stop = () => {
    process.kill();
    return process;
  };
  onTestFinished(async () => void (await stop()));
  const [url] = await Promise.race([
    once(createInterface(process.stdout), 'line'),
    process.then(({ stderr }) => Promise.reject(new Error(stderr))),
  ]);
  return { url, origin: new URL(url).origin, pid: process.pid, stop };
}

/** Gives a function that opens pages for a test, all in one Chromium for the file. */
export function pageOpener() {
  let browser;
  afterAll(async () => (await browser?.catch(() => {}))?.close());
  return async (url: string, options?: object) => {
    browser ??= launchChromium();
    const opened = await openPage(await browser, url, options);
    onTestFinished(() => opened.page.close());
    return opened;
  };
}

/** Waits until the page shows the machines at a position. */
export const shows = (page, seq: number) => page.locator(`.workbench[data-seq="${seq}"]`).waitFor();

/** Waits until a state of the chart is the active one. */
export const isIn = (page, state: string) =>
  page.locator(`[data-state$="${state}"][aria-current=true]`).waitFor();
