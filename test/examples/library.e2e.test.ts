import { join } from 'node:path';
import { createServer } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../harness/install.ts';
import { makeUser } from '../hosts/user.ts';
import { launchChromium, openPage } from '../inspector/browser.ts';

const EXAMPLES = join(ROOT, 'examples/library');
const FALSIFIED = /awaitingClaim.*deny\n.*editing.*allow\n.*awaitingHypotheses.*deny/s;

test.each([
  ['own-host.js', /\[Steersman\] .*same failure/],
  ['langchain.js', /would run git status.*so it was not run/s],
  ['one-machine.js', FALSIFIED],
])('%s runs in Node', async (name, printed) => {
  const { stdout } = await makeUser({}).run(process.execPath, [join(EXAMPLES, name)], { reject: true });
  expect(stdout).toMatch(printed);
});

test('one machine runs alone in a browser', async () => {
  const cacheDir = join(makeUser({}).root, 'vite');
  const server = await createServer({
    root: EXAMPLES,
    configFile: false,
    cacheDir,
    logLevel: 'error',
    server: { host: '127.0.0.1', port: 0 },
  });
  onTestFinished(() => server.close());
  await server.listen();
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const { page } = await openPage(browser, `${server.resolvedUrls.local[0]}one-machine.html`);
  expect(await page.locator('#steps:not(:empty)').textContent()).toMatch(FALSIFIED);
});
