import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { addPlugin, DSH, DSH_PATH, tarball } from '../harness/install.ts';
import { claim, startModel, write } from '../harness/model.ts';
import { journalOf, makePlace, STRICT } from '../harness/place.ts';
import { plan } from '../machines/workflow/fixture.ts';
import { isIn, pageOpener } from './fixture.ts';

const open = pageOpener();

/** The real web profile with the packed plugin, a home of its own and a scripted model. */
async function startWeb({ home, workspace, stateDir }, script) {
  const dshHome = join(home, '.dsh');
  mkdirSync(dshHome);
  await addPlugin(dshHome, 'web', tarball());
  const overlay = join(home, 'overlay.yml');
  writeFileSync(overlay, JSON.stringify([{ id: 'steersman', config: STRICT }]));
  const model = await startModel(script);
  const env = {
    PATH: DSH_PATH,
    HOME: home,
    DSH_HOME: dshHome,
    STEERSMAN_HOME: stateDir,
    DSH_TELEMETRY_MODE: 'DISABLED',
    DEEPSEEK_API_KEY: 'scripted',
    DEEPSEEK_BASE_URL: model.url,
  };
  const args = [DSH[1], '--profile', 'web', '--patch', overlay, '--no-open', '--port', '0'];
  const host = execa(DSH[0], args, { cwd: workspace, env, extendEnv: false, stdin: 'ignore', reject: false });
  onTestFinished(async () => {
    host.kill();
    await host;
    model.close();
  });
  for await (const line of createInterface(host.stdout)) {
    const url = /http:\/\/127\.0\.0\.1:\d+/.exec(line)?.[0];
    if (url) return url;
  }
  throw new Error(`The web profile did not start: ${(await host).stderr}`);
}

test("the web profile has a session tab with the inspector's views, live, and with decisions", async () => {
  const place = makePlace();
  const url = await startWeb(place, [
    write('new.js', ''),
    'Refused.',
    claim('the operator subtracts'),
    { tool: 'cybersyn_start', args: plan() },
  ]);
  async function call(method, payload) {
    const body = JSON.stringify({ type: 'client-request', rpcId: randomUUID(), method, payload });
    const response = await fetch(`${url}/api/${method}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body,
    });
    return (await response.json()).result.value;
  }
  const { workspace } = await call('workspace.create', { path: place.workspace });
  const { sessionId } = await call('session.create', { workspaceId: workspace.workspaceId });
  const prompt = (text) =>
    call('session.prompt', { sessionId, mode: 'queue', content: [{ type: 'text', text }] });
  await prompt('Fix the sum.');

  const { page, requests, errors } = await open(url, { locale: 'en-US' });
  await page.getByRole('button', { name: 'Continue' }).click();
  await page.getByText('A title').first().click();
  await page.getByRole('tab', { name: 'Steersman' }).click();
  await isIn(page, 'awaitingClaim');
  await page.getByRole('option', { name: /Refused/ }).click();
  await page.getByRole('region', { name: 'Event' }).getByText('No claim is open').waitFor();
  await page.keyboard.press('End');
  await prompt('Make a claim.');
  await isIn(page, 'awaitingHypotheses');
  await page.getByRole('button', { name: 'Disarm', exact: true }).click();
  await isIn(page, 'disarmed.off');

  await page.getByRole('tab', { name: 'Workflow' }).click();
  await page.getByLabel(/^Effective prompt/).fill('Do it with care.');
  await page.getByRole('textbox', { name: 'Reason' }).fill('It broke.');
  await page.getByRole('button', { name: 'Save revision' }).click();
  await page.getByLabel('Prompt history').getByText('revised by human (dsh tab)').waitFor();

  expect((await journalOf(place, sessionId)).of('loop.disarmed')).toMatchObject([
    { by: 'human', via: 'dsh tab' },
  ]);
  expect([requests.filter((request) => !request.startsWith(url)), errors]).toEqual([[], []]);
});
