import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Steersman } from '../../actors/session/steersman.ts';
import { Inspection } from '../../inspector/server/inspection.ts';
import { serve } from '../../inspector/server/serve.ts';
import { runHarness } from '../../test/harness/harness.ts';
import { packAndInstall, ROOT } from '../../test/harness/install.ts';
import { launchChromium, openPage } from '../../test/inspector/browser.ts';
import { SCRIPT, SETTINGS, TASK } from './script.ts';
import { stage } from './stage.ts';

// The picture shows the workspace's path, so the demo is played outside the user's own folders.
const folder = mkdtempSync(join(tmpdir(), 'demo-'));
const place = stage(folder);
await packAndInstall();
await runHarness(place, { settings: SETTINGS, task: TASK, script: SCRIPT });

const steersman = new Steersman({ stateDir: place.stateDir });
const server = await serve(new Inspection(steersman));
const browser = await launchChromium();
const screen = { viewport: { width: 1440, height: 860 }, deviceScaleFactor: 1.5, reducedMotion: 'reduce' };
const { page } = await openPage(browser, `${server.url}&panel=evidence`, screen);
await page
  .getByRole('button', { name: /^Gate test/ })
  .nth(1)
  .click();
await page.locator('.last-move[data-fresh=true]').waitFor();
await page.mouse.move(0, 0);
await page.screenshot({ path: join(ROOT, 'docs/inspector.png') });

await browser.close();
await server.close();
await steersman.close();
rmSync(folder, { recursive: true });
