import { join } from 'node:path';
import { Steersman } from '../../actors/session/steersman.ts';
import { Inspection } from '../../inspector/server/inspection.ts';
import { serve } from '../../inspector/server/serve.ts';
import { CACHE, ROOT } from '../../test/harness/install.ts';
import { launchChromium, openPage } from '../../test/inspector/browser.ts';

// Retakes the README's picture from the session that `npm start` left behind.
const steersman = new Steersman({ stateDir: join(CACHE, 'demo/state') });
const server = await serve(new Inspection(steersman));
const browser = await launchChromium();
const { page } = await openPage(browser, `${server.url}&panel=evidence`, {
  viewport: { width: 1440, height: 860 },
  deviceScaleFactor: 1.5,
});
await page.getByRole('button', { name: /^Claim C2/ }).click();
await page.locator('.last-move[data-fresh=true]').waitFor();
await page.getByRole('tab', { name: 'Timeline' }).click();
await page.mouse.move(0, 0);
await page.waitForTimeout(600);
await page.screenshot({ path: join(ROOT, 'docs/inspector.png') });
await browser.close();
await server.close();
await steersman.close();
