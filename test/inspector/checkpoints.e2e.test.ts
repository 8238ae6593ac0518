import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it, onTestFinished } from 'vitest';
import { runHarness, steersman } from '../harness/harness.ts';
import { bash, call, claim, edit, read, verify, write } from '../harness/model.ts';
import { makePlace, STRICT } from '../harness/place.ts';
import { launchChromium, openPage } from './browser.ts';

it('shows checkpoints and their diffs, as text and without secrets', async () => {
  const place = makePlace();
  const script = [
    read('add.js'),
    claim('add should multiply'),
    edit('add.js', 'a - b', 'a * b'),
    write('page.html', '<img src=x onerror=alert(1)>\n'),
    bash('echo DB=hunter2 > .env'),
    verify(),
    call('falsification', { action: 'rollback' }),
  ];
  await runHarness(place, { settings: STRICT, script });
  const file = join(place.root, 'session.html');
  await steersman(place, ['export', 'last', '--html', file]);
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const { page, errors } = await openPage(browser, pathToFileURL(file).href);

  await page.getByRole('tab', { name: 'Checkpoints' }).click();
  await page.getByText('Changes from 2 to the present').waitFor();
  await page.getByText('+exports.add = (a, b) => a - b;').waitFor();
  await page.getByRole('list', { name: 'Checkpoints' }).getByText('at claim C1').click();
  await page.getByText('+exports.add = (a, b) => a * b;').waitFor();
  const shown = await page.locator('.checkpoints').innerText();
  expect(shown).toContain('+<img src=x onerror=alert(1)>');
  expect(shown).toContain('.env');
  expect(shown).not.toContain('hunter2');
  expect(errors).toEqual([]);
});
