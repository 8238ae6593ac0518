import { statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { adding, openAgent } from '../actors/fixture.ts';
import { steersman } from '../harness/harness.ts';
import { journalOf, makePlace } from '../harness/place.ts';
import { isIn, pageOpener, recordRepair, shows, startInspector, tamper } from './fixture.ts';

const open = pageOpener();
const MARKUP = '</script><img src="/planted" onerror="globalThis.planted = 1"><!--<script>';

const soon = (read) => expect.poll(read, { timeout: 20_000 });
const button = (page, name) => page.getByRole('button', { name, exact: true });
const detail = (page) => soon(() => page.getByRole('region', { name: 'Event' }).innerText());
const rows = (page) => soon(() => page.getByRole('listbox').getByRole('option').allTextContents());

async function positionOf(place, matches) {
  return (await journalOf(place)).events.findIndex(matches) + 1;
}

async function exported(place) {
  const file = join(place.root, 'out', 'session.html');
  const result = await steersman(place, ['export', 'last', '--html', file]);
  return { ...result, file, url: pathToFileURL(file).href };
}

test('opens on the latest session, lists the others, and asks nothing of any other server', async () => {
  const { place } = await recordRepair();
  await openAgent({ place, id: 'two', settings: { mode: 'observe' } });
  const { url, origin } = await startInspector(place);
  const { page, requests, errors } = await open(url);
  await isIn(page, 'disarmed.off');
  expect(page.url()).toBe(`${origin}/#session=two`);

  await page.getByRole('tab', { name: 'Sessions' }).click();
  const row = page.getByRole('row').filter({ hasText: 'strict' });
  expect((await row.innerText()).split(/\s+/).slice(0, 6)).toEqual([
    'project',
    'one',
    'test',
    'strict',
    'awaitingClaim',
    '1',
  ]);
  await row.getByRole('link').click();
  await isIn(page, 'awaitingClaim');
  for (const actor of await page.getByRole('navigation', { name: 'Actors' }).getByRole('button').all()) {
    await actor.click();
    await page
      .getByLabel(`States of ${await actor.locator('strong').innerText()}`)
      .locator('[aria-current=true]')
      .first()
      .waitFor();
  }
  await page.getByRole('tab', { name: 'Failure rate' }).click();
  await page.getByText('escalate at 60%').waitFor();

  expect(requests.filter((request) => !request.startsWith(origin))).toEqual([]);
  expect(errors).toEqual([]);
});

test('steps through time by keyboard, with a URL for each position, and explains a refusal', async () => {
  const { place } = await recordRepair();
  const refusal = await positionOf(place, ({ verdict }) => verdict?.decision === 'deny');
  const claim = await positionOf(place, ({ type }) => type === 'claim.proposed');
  const { page } = await open((await startInspector(place)).url);
  await page.locator('.rail .refusal').waitFor();
  await page.keyboard.press('[');
  await detail(page).toMatch(
    /Refused.*write add\.js.*falsification.*armed\.inquiry\.awaitingClaim.*No claim is open/s,
  );
  for (let seq = refusal; seq < claim; seq++) await page.keyboard.press('ArrowRight');
  await soon(() => page.url()).toContain(`at=${claim}`);

  const { page: other } = await open(page.url());
  await isIn(other, 'claimOpen.editing');
  expect(await other.locator('.arrow[data-taken=true]').textContent()).toBe('claim.proposed');
  expect(await other.getByRole('region', { name: 'Changes' }).innerText()).toContain('counts.claims 0 → 1');
  await other.getByRole('slider').fill('2');
  await shows(other, 2);
});

test('filters and searches the timeline, outputs included', async () => {
  const { page } = await open((await startInspector((await recordRepair()).place)).url);
  await button(page, '1 refused').click();
  await rows(page).toEqual([expect.stringContaining('Refusedwrite add.js')]);
  await page.getByLabel('Filter events').selectOption('evidence');
  await page.getByLabel('Search events').fill('GAVE 5');
  await rows(page).toContainEqual(expect.stringContaining('Gate testpassed'));
  await page.getByLabel('Search events').fill('no such words');
  await page.getByText('No event matches').waitFor();
});

test('waits for a first session, follows it from another process, and reconnects by itself', async () => {
  const place = makePlace();
  const { url, origin, stop } = await startInspector(place);
  const { page } = await open(url);
  await page.getByText('No session has been recorded yet').waitFor();
  const agent = await openAgent({ place });
  await isIn(page, 'awaitingClaim');
  await agent.claim('the operator subtracts');
  await isIn(page, 'editing');

  await stop();
  await page.getByText('Reconnecting').waitFor();
  await agent.write(...adding('a - b - 0'));
  await agent.verify();
  await startInspector(place, ['--port', new URL(origin).port]);
  await isIn(page, 'awaitingHypotheses');
  await page.getByRole('tab', { name: 'Evidence' }).click();
  await page.getByText('falsified').waitFor();
});

test('the buttons disarm, arm and resume a running session, but only with the link', async () => {
  const agent = await openAgent();
  const { url, origin } = await startInspector(agent.place);
  const { page } = await open(origin);
  expect(await button(page, 'Disarm').isDisabled()).toBe(true);
  await button(page, 'Unlock').click();
  await page.getByLabel('Link').fill(url);

  await button(page, 'Disarm').click();
  await isIn(page, 'disarmed.off');
  expect((await agent.write(...adding('a'))).decision).toBe('allow');
  await button(page, 'Arm').click();
  await isIn(page, 'awaitingClaim');
  for (let step = 0; step < 7; step++) {
    await agent.session.beforeStep();
    await agent.write(...adding(`${step}`));
  }
  await isIn(page, 'latched');
  await button(page, 'Resume').click();
  await isIn(page, 'awaitingClaim');
  expect(
    await page.evaluate(() => localStorage.length + sessionStorage.length + document.cookie.length),
  ).toBe(0);
});

test('the export is one private, read-only file that opens on the charts and the evidence, and travels in time', async () => {
  const { place } = await recordRepair();
  await openAgent({ place, id: 'one-more' }).then(() => steersman(place, ['disarm', 'one']));
  const { file, url, stdout, exitCode } = await exported(place);
  expect({ stdout, exitCode, mode: statSync(file).mode & 0o777 }).toEqual({
    stdout: file,
    exitCode: 0,
    mode: 0o600,
  });

  const { page, requests, errors } = await open(url, { offline: true });
  await isIn(page, 'disarmed.off');
  await page.getByText('Chain intact').waitFor();
  await page.getByText('2 + 3 gave 5').waitFor();
  await page.getByRole('button', { name: /^Hypothesis H1/ }).click();
  await isIn(page, 'awaitingExperiment');
  await page.getByRole('tab', { name: 'Failure rate' }).click();
  await page.getByText('escalate at 60%').waitFor();
  expect(await page.getByRole('button', { name: /^(Arm|Resume|Disarm)$/ }).count()).toBe(0);
  expect({ requests, errors }).toEqual({ requests: [url], errors: [] });
});

test("a model's text stays text, served and exported, also in an event that the page does not know", async () => {
  const agent = await openAgent();
  await agent.claim(MARKUP);
  await agent.act(MARKUP, { [MARKUP]: MARKUP }, () => ({ output: MARKUP }));
  await agent.session.record({ type: 'custom.noted', remark: MARKUP });
  for (const { url } of [await startInspector(agent.place), await exported(agent.place)]) {
    const { page, errors } = await open(url);
    await page.getByRole('tab', { name: 'Evidence' }).click();
    await page.locator('.evidence').getByText(MARKUP).waitFor();
    await page.getByRole('tab', { name: 'Timeline' }).click();
    await rows(page).toContainEqual(expect.stringContaining(`custom.notedremark: ${MARKUP}`));
    expect([await page.locator('img').count(), await page.evaluate('globalThis.planted'), errors]).toEqual([
      0,
      undefined,
      [],
    ]);
  }
});

test.each([
  ['an altered entry', "UPDATE entries SET body = 'not json' WHERE seq = 12", 12, 'Unreadable entry'],
  ['a missing entry', 'DELETE FROM entries WHERE seq = 12', 12, 'Missing entry'],
  [
    'a ruined start',
    `UPDATE entries SET body = '{"type":"call.judged","call":7}' WHERE seq = 1`,
    1,
    'call.judged',
  ],
])('a session with %s shows what can be read, and where the damage is', async (_, sql, seq, title) => {
  const { place } = await recordRepair();
  tamper(place, sql);
  const archive = await exported(place);
  expect(archive).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(`damaged at entry ${seq}`) });
  for (const { url } of [await startInspector(place), archive]) {
    const { page, errors } = await open(url);
    await page.getByText(`The journal is damaged at entry ${seq}`).waitFor();
    await shows(page, seq - 1);
    await button(page, 'Go to the damage').click();
    await detail(page).toContain(title);
    expect(errors).toEqual([]);
  }
});
