import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { openWorkflow } from '../actors/tools/cybersyn/fixture.ts';
import { steersman } from '../harness/harness.ts';
import { journalOf } from '../harness/place.ts';
import { deviation, finding, plan } from '../machines/workflow/fixture.ts';
import { isIn, pageOpener, startInspector } from './fixture.ts';

const open = pageOpener();
const MARKUP = '<img src="/planted" onerror="globalThis.planted = 1">';

async function openConsole(url: string) {
  const opened = await open(url);
  const { page } = opened;
  await page.getByRole('tab', { name: 'Workflow' }).click();
  const labelled = (name: string) => page.getByLabel(name, { exact: true });
  return {
    ...opened,
    text: (name: string) => expect.poll(() => labelled(name).innerText(), { timeout: 20_000 }),
    select: (id: string) =>
      labelled('Task graph')
        .getByRole('button', { name: `Task ${id}` })
        .click(),
    press: (name: string) => page.getByRole('button', { name }).click(),
    effective: page.getByLabel(/^Effective prompt/),
    reason: page.getByLabel('Reason'),
  };
}

test('a person revises a prompt and rolls it back, and the model is told', async () => {
  const { place, session, verifyTask } = await openWorkflow();
  for (const id of 'abc') await verifyTask(id);
  const { page, text, select, press, effective, reason, errors } = await openConsole(
    (await startInspector(place)).url,
  );
  await text('Delivery').toBe('PASS');
  await text('Audits').toMatch(/No audit is planned/);

  await select('b');
  await effective.fill('Do b, with care.');
  expect(await page.getByRole('button', { name: 'Save revision' }).isDisabled()).toBe(true);
  await reason.fill('It broke.');
  await press('Save revision');
  await text('Delivery').toBe('HOLD');
  await text('Task graph').toMatch(/Task a\s+verified[\s\S]*Task b\s+ready · prompt 2[\s\S]*Task c\s+stale/);
  await text('Claims').toMatch(/stale\s+attested/);
  expect(await page.getByLabel('Baseline prompt').inputValue()).toBe('Do b.');
  expect(await session.beforeStep()).toMatch(/Reason: It broke\.[\s\S]*\| Do b, with care\./);

  await reason.fill('It was fine.');
  await press('Roll back to 1');
  await text('Prompt history').toMatch(/Revision 3 It was fine\. rollback by human \(inspector\)/);
  expect(await effective.inputValue()).toBe('Do b.');
  expect(errors).toEqual([]);
});

test('an edit begun before another change is refused, and keeps its draft', async () => {
  const { place, verifyTask } = await openWorkflow();
  const { page, text, press, effective, reason } = await openConsole((await startInspector(place)).url);
  await effective.fill('My draft.');
  await reason.fill('why');
  await verifyTask('a');
  await text('Task graph').toMatch(/Task a\s+verified/);

  await press('Save revision');
  await page.getByRole('alert').getByText('Revision 1 is stale').waitFor();
  expect((await journalOf(place)).of('prompt.revised')).toEqual([]);
  await press('Save revision');
  await text('Prompt history').toMatch(/Revision 2/);
  expect(await effective.inputValue()).toBe('My draft.');
});

test('without the token nothing can be edited', async () => {
  const { place } = await openWorkflow();
  const { origin } = await startInspector(place);
  const { page, effective } = await openConsole(origin);
  expect(await effective.isEditable()).toBe(false);
  expect(await page.getByRole('button', { name: 'Save revision' }).count()).toBe(0);
});

test('follows a workflow from its start, shows its texts as text and its machines as charts, and is exported', async () => {
  const { place, tool } = await openWorkflow({ start: false });
  const { page, text, press, requests } = await openConsole((await startInspector(place)).url);
  await page.getByText('No workflow', { exact: true }).waitFor();

  const { tasks } = plan();
  await tool('start', plan({ level: 'L4', tasks: tasks.with(0, { ...tasks[0], depth: 4, title: MARKUP }) }));
  await tool('task_update', { taskId: 'a', evidence: [{ gateId: 'test' }], deviations: [deviation()] });
  await tool('workspace_update', { item: { id: 'i', kind: 'goal', content: MARKUP, sourceTaskId: 'a' } });
  await tool('model_update', {
    model: { id: 'm', name: 'Wear', prediction: 'It drifts', falsifier: 'No drift' },
  });
  await tool('audit_plan', { taskId: 'a', contextIndependent: true });
  await tool('audit_update', {
    packetId: 'audit-1.1-measurement',
    status: 'completed',
    harnessRunId: 'r1',
    findings: [finding()],
  });

  await text('Audit audit-1').toMatch(
    /operational: healthy[\s\S]*run r1[\s\S]*skips negatives[\s\S]*quality_regression/,
  );
  await text('Claims').toMatch(/observed\s+failed[\s\S]*2 \+ 3 gave -1/);
  await text('Deviations').toMatch(/It leaks[\s\S]*skips negatives/);
  await text('Competing models').toMatch(/It drifts[\s\S]*No drift/);
  await text('Board').toContain(MARKUP);
  expect(requests.filter((url) => url.includes('planted'))).toEqual([]);

  await page.getByRole('tab', { name: 'Charts' }).click();
  const states = {
    'workflow:w': 'hold.awaitingResolution',
    'task:b': 'proposed',
    'audit:audit-1': 'operational.healthy',
    'run:audit-1.1': 'completed',
  };
  for (const [actor, state] of Object.entries(states)) {
    await press(actor);
    await isIn(page, state);
  }

  const file = join(place.root, 'session.html');
  await steersman(place, ['export', 'last', '--html', file]);
  const exported = await openConsole(pathToFileURL(file).href);
  await exported.text('Task').toMatch(/read-only/);
  await exported.page.getByRole('tab', { name: 'Charts' }).click();
  await exported.press('task:b');
  await isIn(exported.page, 'proposed');
});
