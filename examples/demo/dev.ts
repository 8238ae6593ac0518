import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { getRequestListener } from '@hono/node-server';
import { createServer } from 'vite';
import { Steersman } from '../../actors/session/steersman.ts';
import { createApi } from '../../inspector/server/api.ts';
import { Inspection } from '../../inspector/server/inspection.ts';
import { Tokens } from '../../inspector/server/tokens.ts';
import { runHarness } from '../../test/harness/harness.ts';
import { CACHE, packAndInstall, ROOT } from '../../test/harness/install.ts';
import { SCRIPT, SETTINGS, TASK } from './script.ts';
import { stage } from './stage.ts';

const PAUSE_MS = 1000;
const PAGE = `<!doctype html><meta charset="utf-8"><meta name="color-scheme" content="light dark"><title>Steersman</title>
<link rel="icon" href="data:,">
<script type="module" src="/@vite/client"></script><script type="module" src="/inspector/page/main.ts"></script>`;

const place = stage(join(CACHE, 'dev'));
const printLink = () => console.log(`Inspector: ${vite.resolvedUrls.local[0]}#token=${tokens.link}`);
const tokens = new Tokens(printLink);
const inspection = new Inspection(new Steersman({ stateDir: place.stateDir }));
const listener = getRequestListener(
  createApi(inspection, tokens).get('/', (context) => context.html(PAGE)).fetch,
);
const vite = await createServer({
  root: ROOT,
  configFile: false,
  appType: 'custom',
  optimizeDeps: { entries: 'inspector/page/main.ts' },
  server: { host: '127.0.0.1', cors: false, watch: { ignored: [`${CACHE}/**`, '**/dist/**'] } },
});
vite.middlewares.use(listener);
await vite.listen();
printLink();
console.log('An edit to the page reloads it, and an edit to a machine or the server starts the demo again.');

await packAndInstall();
const script = SCRIPT.map((answer) => () => setTimeout(PAUSE_MS, answer));
await runHarness(place, { settings: SETTINGS, task: TASK, script });
console.log('The scripted demo has ended. The inspector stays until Ctrl+C.');
