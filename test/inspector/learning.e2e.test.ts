import { expect, test } from 'vitest';
import { simulatedWorld } from '../actors/learning/world.ts';
import { steersman } from '../harness/harness.ts';
import { makePlace, STRICT } from '../harness/place.ts';
import { pageOpener, startInspector } from './fixture.ts';

const open = pageOpener();
const CAUSE = 'a stale <img src="/planted"> cache';

async function inspectPast() {
  const place = makePlace();
  const world = simulatedWorld(place.stateDir, { settings: STRICT });
  await world.repeat(10, async (agent) => {
    await agent.run('npm run lint');
    await agent.attempt(CAUSE, false);
  });
  await world.play((agent) => agent.gate('test', true), { workspace: '/simulated/blog' });
  await world.steersman.close();
  return { place, ...(await startInspector(place)) };
}

test('plots the insights of all projects, or of one, with a model’s words as text', async () => {
  const { page, requests, errors } = await open((await inspectPast()).url);
  await page.getByRole('tab', { name: 'Insights' }).click();
  const section = (name) => expect.poll(() => page.getByRole('region', { name }).innerText());
  await section('Gates').toMatch(/shop\s+test\s+node check\.js\s+10\s+100% \(72–100%\)\s+100 ms/);
  await section('Failure patterns').toContain(CAUSE);
  expect(await page.getByRole('img', { name: 'over time' }).count()).toBe(4);

  await page.getByRole('combobox', { name: 'Project' }).selectOption('/simulated/blog');
  await section('Gates').toMatch(/test\s+node check\.js\s+1\s+unmeasured/);
  await section('Failure patterns').not.toContain('stale');
  expect([errors, requests.filter((url) => url.includes('planted'))]).toEqual([[], []]);
});

test('approves, reverts and rejects proposals, but only with the printed link', async () => {
  const { place, url, origin } = await inspectPast();
  const cardIn = async (link, name) => {
    const { page } = await open(link);
    await page.getByRole('tab', { name: 'Proposals' }).click();
    return page.getByRole('article', { name });
  };
  expect(
    await (await cardIn(origin, 'Add the gate')).getByRole('button', { name: 'Approve' }).isDisabled(),
  ).toBe(true);

  const gate = await cardIn(url, 'Add the gate');
  expect(await gate.locator('pre').innerText()).toBe('npm run lint');
  const pattern = gate.page().getByRole('article', { name: 'failure pattern' });
  for (const [card, decision, standing] of [
    [gate, 'Approve', 'approved'],
    [gate, 'Revert', 'reverted'],
    [pattern, 'Reject', 'rejected'],
  ]) {
    await card.getByRole('button', { name: decision }).click();
    await card.getByText(standing, { exact: true }).waitFor();
  }
  expect(JSON.parse((await steersman(place, ['proposals', '--json'])).stdout)).toMatchObject([
    { standing: 'reverted', decided: { via: 'inspector' } },
    { standing: 'rejected' },
  ]);
});
