import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Steersman } from '../../dist/actors.js';
import { steersman as command } from '../harness/harness.ts';
import { launchChromium } from '../inspector/browser.ts';
import { atMost, inScratch, measured, median, timed } from './figures.ts';
import { work } from './workload.ts';

const CALLS = 50_000;

/** The inspector in Chromium, on a session of 100,000 events that this process goes on writing. */
export default () =>
  inScratch(async (home) => {
    const place = { home, workspace: join(home, 'project'), stateDir: join(home, 'state') };
    mkdirSync(place.workspace);
    const steersman = new Steersman({ stateDir: place.stateDir });
    const session = await steersman.open({ id: 'long', workspace: place.workspace, host: { name: 'bench' } });
    await work(session, 0, CALLS);

    const browser = await launchChromium();
    const server = command(place, ['inspect']);
    try {
      const [url] = await once(createInterface(server.stdout), 'line');
      const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
      return await measure(page, url, session);
    } finally {
      server.kill();
      await Promise.all([server, browser.close(), steersman.close()]);
    }
  });

async function measure(page, url: string, session) {
  const head = session.recorder.head.seq;
  await page.goto(url, { waitUntil: 'commit' });
  const opened =
    (await page.evaluate(untilShown(head))) - (await page.evaluate('Math.round(performance.timeOrigin)'));
  const openedAt = performance.now();

  // Each lands in another part of the journal, while the server is still reading the whole of it.
  const seeks = [];
  for (let round = 1; round <= 21; round++) {
    const seq = ((round * 37_813) % head) + 1;
    seeks.push(
      await page.evaluate(
        `(async (start) => { location.hash = 'session=long&at=${seq}'; return await ${untilShown(seq)} - start; })(Date.now())`,
      ),
    );
  }
  await page.evaluate("location.hash = 'session=long&panel=evidence'");
  await page.getByText('No evidence yet').waitFor({ timeout: 120_000 });
  const read = performance.now() - openedAt;

  await page.getByRole('tab', { name: 'Timeline' }).click();
  const delays = [];
  for (let round = 0; round < 21; round++) {
    const shown = page.evaluate(untilShown(session.recorder.head.seq + 1));
    await page.waitForTimeout(100);
    const start = Date.now();
    await session.userPrompted(`Prompt ${round}`);
    delays.push((await shown) - start);
  }
  const search = await timed(async () => {
    await page.getByLabel('Search events').fill('module49998.ts');
    await page
      .getByRole('option', { name: /module49998/ })
      .first()
      .waitFor({ timeout: 120_000 });
  });
  return [
    atMost('opening a 100,000-event session', opened, 'ms', 1000),
    atMost('a seek in it, median', median(seeks), 'ms', 100),
    measured('a seek in it, slowest of 21', Math.max(...seeks), 'ms'),
    atMost('a new event on screen, slowest of 21', Math.max(...delays), 'ms', 250),
    measured('its evidence and plot complete after', read / 1000, 's'),
    measured('a first search through it', search / 1000, 's'),
  ];
}

/** Script for the page: the time at which the chart and the timeline both show a position. */
const untilShown = (seq: number) => `new Promise((resolve) => {
  const check = () =>
    document.querySelector('[data-seq="${seq}"] .state') && document.querySelector('#event-${seq} strong:not(:empty)')
      ? resolve(Date.now())
      : requestAnimationFrame(check);
  check();
})`;
